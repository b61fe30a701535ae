"""Turn errors and differences into words that a beginner can act on."""
