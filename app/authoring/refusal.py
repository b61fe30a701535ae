"""How the authoring tools say no."""


class NotPossible(Exception):
    """Its message tells the author why, and what to do instead."""
