"""Runs a program on an exercise's cases and judges it. Knows nothing of HTTP or the database."""
