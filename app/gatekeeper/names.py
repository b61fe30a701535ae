"""Table names, as Spark matches them."""

import re

Name = tuple[str, ...]  # its parts, in lower case
_PART = re.compile(r"`((?:[^`]|``)*)`|([^\s.`]+)")


def parse_name(text: str) -> Name:
    return tuple(
        (bare or quoted.replace("``", "`")).lower() for quoted, bare in _PART.findall(text)
    )


def quote(part: str) -> str:
    return "`{}`".format(part.replace("`", "``"))


def as_view_name(name: Name) -> str:
    """A temp view's name has one part, so the dots of a qualified name are quoted into it."""
    return quote(".".join(name))
