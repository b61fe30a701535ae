"""A plan from the engine as a tree, and the columns that its lines mention."""

import re
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from app.engine.xray_protocol import PlanNode

N = TypeVar("N", bound=PlanNode)
_COLUMN_ID = re.compile(r"#(\d+)L?")


class Plan(Generic[N]):
    """Nodes are known by their positions. A node comes after its children, and the root last."""

    def __init__(self, nodes: Sequence[N]) -> None:
        self.nodes = nodes
        self.root = len(nodes) - 1
        self.parents = {child: at for at, node in enumerate(nodes) for child in node.children}
        self._first: list[int] = []
        for at, node in enumerate(nodes):
            self._first.append(self._first[node.children[0]] if node.children else at)

    def __getitem__(self, at: int) -> N:
        return self.nodes[at]

    def beneath(self, at: int) -> range:
        return range(self._first[at], at)

    def above(self, at: int) -> Iterator[int]:
        while at in self.parents:
            at = self.parents[at]
            yield at

    def leaves(self, at: int) -> set[int]:
        return {each for each in (*self.beneath(at), at) if not self.nodes[each].children}

    def named(self, *names: str) -> list[int]:
        return [at for at, node in enumerate(self.nodes) if node.name in names]


def column_ids(*texts: str) -> set[str]:
    """Spark writes a column as name#id, and the id follows it through the optimizer."""
    return {found for text in texts for found in _COLUMN_ID.findall(text)}


def column_name(column: str) -> str:
    return column.rpartition("#")[0]


def list_items(text: str) -> Iterator[str]:
    """The items of the first [list] in a line."""
    depth, start = 0, text.find("[") + 1
    for at in range(start, len(text)):
        depth += (text[at] in "([") - (text[at] in ")]")
        if depth < 0 or (depth == 0 and text[at] == ","):
            yield text[start:at].strip()
            start = at + 1
        if depth < 0:
            return
