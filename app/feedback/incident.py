"""An error of Python's or of Spark's, together with the script in which it happened."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from app.connect.messages import Failure
from app.feedback.syntax import Script, arguments, line_of
from app.sandbox.protocol import Raised, Scene

_QUOTED = re.compile(r"`((?:[^`]|``)*)`(?![.`])")


@dataclass(frozen=True)
class Incident:
    script: Script
    raised: Raised
    scene: Scene
    columns: Sequence[str]  # of the input tables

    @cached_property
    def node(self) -> ast.AST | None:
        """The expression or statement that failed."""
        ending_here = [
            node
            for node in self.script.nodes
            if isinstance(node, ast.expr | ast.stmt)
            and (node.end_lineno, node.end_col_offset) == self.scene.end
        ]
        start = self.raised.line, self.scene.start_column
        exact = [node for node in ending_here if (node.lineno, node.col_offset) == start]
        # In a chain of several lines, Python starts the span at the method's name.
        methods = [node for node in ending_here if isinstance(node, ast.Call | ast.Attribute)]
        return next(reversed(exact or methods), None)

    @cached_property
    def involved(self) -> list[ast.AST]:
        """The failing node and all that it was given, without the chain that came before it."""
        match self.node:
            case None:
                return []
            case ast.Call() as call:
                return [call, *self.script.reach(arguments(call))]
            case ast.If(test=test) | ast.While(test=test) | ast.Assert(test=test):
                return [self.node, *self.script.reach([test])]
            case ast.Tuple(ctx=ast.Store()) as targets:
                return list(self.script.reach([self.script.parents[targets]]))
            case ast.For(iter=rows):
                return [self.node, rows]
        return list(self.script.reach([self.node]))

    def says(self, *phrases: str) -> bool:
        return any(phrase in self.raised.message for phrase in phrases)

    def offered(self, owner: str) -> Sequence[str]:
        return self.scene.offered.get(owner, ())


@dataclass(frozen=True, slots=True)
class SparkIncident:
    script: Script  # empty for SQL
    failure: Failure
    line: int | None
    columns: Sequence[str]  # of the input tables
    source: str
    in_sql: bool

    def names(self, *keys: str) -> list[str]:
        """The names in a parameter, without their tables."""
        text = next(filter(None, map(self.failure.parameters.get, keys)), "")[:2_000]
        return _QUOTED.findall(text) or [text.strip('"')][: bool(text)]

    def line_with(self, test: Callable[[ast.AST], object]) -> int | None:
        node = self.script.find(self.line, test)
        return line_of(node) if node else self.line
