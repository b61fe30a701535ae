"""Rosters and gradebooks as files. Nothing here needs a database."""
