"""Data files as typed tables. A file that could be read in two ways is refused, never guessed."""
