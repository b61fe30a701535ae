"""The Spark service: a confined JVM, its supervisor, and one lease for each run."""
