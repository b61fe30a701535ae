"""How the authoring tools say no."""


class NotPossible(Exception):
    """Its message tells the author why, and what to do instead."""


class DraftChanged(NotPossible):
    def __init__(self) -> None:
        super().__init__("The draft changed while it was being checked. Try again.")
