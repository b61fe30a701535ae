"""Dates and times as people write them."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import product

_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{4}")


def parse_moment(text: str, pattern: str | None, option: str) -> datetime:
    """`option` is the setting that holds `pattern`, for the author to be told of."""
    text = text.strip()
    if pattern:
        try:
            return datetime.strptime(text, pattern)
        except ValueError:
            raise ValueError(f"does not fit the `{option}` {pattern}.") from None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    found = _readings(text)
    if len(found) == 1:
        return found.pop()
    cause = "could have the day or the month first" if found else "is not a date in a known form"
    raise ValueError(f'{cause}. Write it as 2025-03-31, or set `{option}`, such as "%d/%m/%Y".')


def _readings(text: str) -> set[datetime]:
    # Nobody puts the month first in a date with dots.
    days = ("%d %m %Y",) if _DOTTED.match(text) else _DAYS
    words = re.sub(r"[-/.,\s]+", " ", text)
    found = set()
    for day, time in product(days, _TIMES):
        with suppress(ValueError):
            found.add(datetime.strptime(words, day + time))
    return found
