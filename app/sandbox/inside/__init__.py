"""Code that shares a process with the learner's. Nothing that it reports is trusted."""
