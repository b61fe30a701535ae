"""Spark Forge: a browser course and auto-grader for PySpark."""
