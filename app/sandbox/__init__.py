"""Run learner Python in a confined process. It yields plans, never verdicts."""
