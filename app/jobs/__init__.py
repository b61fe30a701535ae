"""Runs and submissions, from admission through the queue to a stored grade."""
