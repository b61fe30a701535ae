"""Finds the line of a key in valid TOML, since `tomllib` keeps no positions."""

import tomllib
from collections.abc import Sequence
from typing import Any

KeyPath = Sequence[str | int]

# What may close a value that is still open at the end of a line.
_CLOSERS = ("", "\n]", '\n"""', "\n'''", "\n]}")


def line_of(text: str, key: KeyPath) -> int:
    """The first line by which `key` exists, or else as much of its path as the file has."""
    lines = text.split("\n")
    deepest = _depth(tomllib.loads(text), key)
    for count in range(1, len(lines) + 1):
        if _depth(_parse_start("\n".join(lines[:count])), key) == deepest:
            return count
    return 1


def _parse_start(start: str) -> dict[str, Any]:
    for closer in _CLOSERS:
        try:
            return tomllib.loads(start + closer)
        except tomllib.TOMLDecodeError:
            continue
    return {}


def _depth(value: Any, key: KeyPath) -> int:
    for depth, part in enumerate(key):
        in_table = isinstance(value, dict) and part in value
        in_array = isinstance(value, list) and isinstance(part, int) and part < len(value)
        if not (in_table or in_array):
            return depth
        value = value[part]
    return len(key)
