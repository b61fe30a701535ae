"""Split a SQL script at its semicolons."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PIECE = re.compile(
    r"""(?P<comment>--[^\r\n]*)|(?P<open>/\*)|(?P<end>;)"""
    r"""|\b[rR]'[^']*'|\b[rR]"[^"]*"|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*`|\w+|\S""",
    re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*(?!\+)|\*/")


class Statement(NamedTuple):
    line: int
    text: str


def statements(script: str) -> Iterator[Statement]:
    """Comments alone are no statement."""
    start = None
    position = 0
    while piece := _PIECE.search(script, position):
        position = piece.end()
        if piece["open"] and (end := _end_of_comment(script, position)):
            position = end
        elif piece["end"]:
            if start is not None:
                yield _statement(script, start, piece.start())
            start = None
        elif start is None and not piece["comment"]:
            start = piece.start()
        if piece["open"] and position == piece.end():
            break  # Spark reports the unclosed comment
    if start is not None:
        yield _statement(script, start, len(script))


def _statement(script: str, start: int, stop: int) -> Statement:
    return Statement(script.count("\n", 0, start) + 1, script[start:stop].rstrip())


def _end_of_comment(script: str, position: int) -> int | None:
    depth = 1  # Spark's comments nest
    for edge in _COMMENT_EDGE.finditer(script, position):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return None
