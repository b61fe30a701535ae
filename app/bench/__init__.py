"""Speed and memory, measured beside a stock Spark Connect server in one run."""
