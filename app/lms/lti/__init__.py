"""Spark Forge as an LTI 1.3 tool."""
