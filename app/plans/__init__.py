"""Steps and their kinds, read from Spark's plans."""
