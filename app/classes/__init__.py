"""Classes, assignments and the gradebook."""
