"""What a learner has written, answered and passed."""
