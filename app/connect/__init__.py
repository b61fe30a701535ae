"""Spark Connect requests and their answers, as they pass between the sandbox and the engine."""
