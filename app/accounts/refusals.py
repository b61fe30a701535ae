"""Why something was not done. Each message is written for the person who asked."""


class Refused(Exception):
    """What was given cannot be used."""


class Forbidden(Refused):
    pass


class NotFound(Refused):
    """Also for a record that is someone else's."""

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}.")


class Conflict(Refused):
    """Things no longer stand as the request assumes."""


class Throttled(Refused):
    pass
