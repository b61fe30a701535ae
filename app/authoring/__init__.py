"""What an author does with a course: start it, prove it, edit it and publish it."""
