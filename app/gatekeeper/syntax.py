"""The syntax tree that Spark's own grammar gives for a piece of SQL."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

Entry = Literal["singleStatement", "singleExpression"]
TOKEN = ""


@dataclass(slots=True, eq=False)
class Syntax:
    rule: str  # the grammar's name for it, or TOKEN
    children: list["Syntax"] = field(default_factory=list)
    parent: "Syntax | None" = None
    text: str = ""  # of a token
    start: int = 0  # of a token, in characters

    def walk(self) -> Iterator["Syntax"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def tokens(self) -> list["Syntax"]:
        return [node for node in self.walk() if node.rule == TOKEN]

    def words(self) -> list[str]:
        return [token.text for token in self.tokens()]

    def keywords(self) -> list[str]:
        """The tokens that stand directly in this rule."""
        return [child.text.upper() for child in self.children if child.rule == TOKEN]

    def child(self, rule: str) -> "Syntax | None":
        return next((child for child in self.children if child.rule == rule), None)

    def span(self) -> tuple[int, int]:
        tokens = self.tokens()
        return tokens[0].start, tokens[-1].start + len(tokens[-1].text)


class Parser(Protocol):
    def __call__(self, text: str, entry: Entry, /) -> Syntax: ...
