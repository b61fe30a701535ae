"""Decide whether a request from learner code may reach Spark. What is not listed is refused."""
