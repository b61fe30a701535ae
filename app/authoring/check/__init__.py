"""Proves a course on real Spark."""
