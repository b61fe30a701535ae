"""Note which call in the learner's code made each plan node, and name it."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from pyspark.sql.connect.dataframe import DataFrame, DataFrameNaFunctions, DataFrameStatFunctions
from pyspark.sql.connect.group import GroupedData
from pyspark.sql.connect.plan import LogicalPlan
from pyspark.sql.connect.readwriter import DataFrameReader
from pyspark.sql.connect.session import SparkSession

from app.sandbox.protocol import LONGEST_TEXT, SCRIPT_NAME, Site

_OWNERS = (
    DataFrame,
    DataFrameNaFunctions,
    DataFrameStatFunctions,
    GroupedData,
    DataFrameReader,
    SparkSession,
)
_METHODS = {name for owner in _OWNERS for name in dir(owner) if name[0] != "_"} - {"transform"}
_GROUPING_FILE = GroupedData.agg.__code__.co_filename
_Expression = ast.Call | ast.Subscript


class _Place(NamedTuple):
    code: CodeType
    instruction: int
    method: str  # PySpark's own name for what was called


_Places = tuple[_Place, ...]  # several for `groupBy` and its aggregation


class Sites:
    def __init__(self, on_plan: Callable[[LogicalPlan], None]) -> None:
        self.scripts: dict[str, tuple[str, ast.Module]] = {}  # by file name
        self.statement: Site | None = None  # the SQL statement that is running, if any
        self._plan_ids: defaultdict[_Places | Site, list[int]] = defaultdict(list)
        self._on_plan = on_plan
        self._calls = cache(_calls_by_end)
        self._positions = cache(lambda code: list(code.co_positions()))
        after_init(LogicalPlan, self._note_plan)
        after_init(GroupedData, lambda grouped: setattr(grouped, "_places", self._places()))

    def reset(self) -> None:
        self.scripts.clear()
        self._plan_ids.clear()

    def _note_plan(self, plan: LogicalPlan) -> None:
        self._on_plan(plan)
        if where := self.statement or self._places():
            self._plan_ids[where].extend({plan._root_plan_id, plan._plan_id})

    def _places(self) -> _Places:
        frame: FrameType | None = sys._getframe(2)
        method = ""
        earlier: _Places = ()
        while frame is not None:
            code = frame.f_code
            if code.co_filename in self.scripts:
                place = _Place(code, frame.f_lasti, method)
                return earlier if earlier and earlier[-1][:2] == place[:2] else (*earlier, place)
            if code.co_name in _METHODS:
                method = code.co_name
            if code.co_filename == _GROUPING_FILE and code.co_name != "__init__":
                owner = frame.f_locals.get("self")
                earlier = getattr(getattr(owner, "_gd1", owner), "_places", earlier)
            frame = frame.f_back
        return ()

    def named(self) -> Iterator[Site]:
        for where, plan_ids in self._plan_ids.items():
            site = where if isinstance(where, Site) else self._name(where)
            yield site.model_copy(update={"plan_ids": tuple(plan_ids)})

    def _name(self, places: _Places) -> Site:
        parts = [self._describe(place) for place in places]
        op, line, _, _ = parts[0]
        return Site(
            op=op,
            line=line if places[0].code.co_filename == SCRIPT_NAME else None,
            code=".".join(part[2] for part in parts)[:LONGEST_TEXT],
            fingerprint=".".join(part[3] for part in parts)[:LONGEST_TEXT],
            plan_ids=(),
        )

    def _describe(self, place: _Place) -> tuple[str, int | None, str, str]:
        """The method as it was spelt, the line of its name, its code, and its fingerprint."""
        text, tree = self.scripts[place.code.co_filename]
        line, end_line, _, end_column = self._positions(place.code)[place.instruction // 2]
        call = self._calls(tree).get((end_line, end_column))
        if call is None:
            return place.method, line, place.method, place.method
        callee = call.func if isinstance(call, ast.Call) else None
        if (
            isinstance(call, ast.Call)
            and isinstance(callee, ast.Attribute)
            and callee.attr in _METHODS
        ):
            # Without the chain that comes before it.
            name = ast.Name(callee.attr)
            bare = ast.unparse(ast.Call(name, call.args, call.keywords))
            return callee.attr, callee.end_lineno, _code_from_name(text, call, callee), bare
        # As in `reduce(DataFrame.union, frames)` or `df[condition]`.
        arguments = call.args if isinstance(call, ast.Call) else []
        passed = next(
            (
                each
                for each in arguments
                if isinstance(each, ast.Attribute) and each.attr in _METHODS
            ),
            None,
        )
        if passed is not None:
            return passed.attr, passed.end_lineno, ast.unparse(passed), ast.unparse(passed)
        if isinstance(call, ast.Subscript):
            code = f"[{ast.unparse(call.slice)}]"
            return place.method, call.value.end_lineno, code, code
        return place.method, line, ast.unparse(call), ast.unparse(call)


def after_init(owner: Any, note: Callable[[Any], None]) -> None:
    original = owner.__init__

    def initialise(self: Any, *arguments: Any, **options: Any) -> None:
        original(self, *arguments, **options)
        note(self)

    owner.__init__ = initialise


def _calls_by_end(tree: ast.Module) -> dict[tuple[int | None, int | None], _Expression]:
    calls = (node for node in ast.walk(tree) if isinstance(node, _Expression))
    return {(call.end_lineno, call.end_col_offset): call for call in calls}


def _code_from_name(text: str, call: ast.Call, name: ast.Attribute) -> str:
    # Columns count bytes.
    lines = _lines(text)[(name.end_lineno or 1) - 1 : call.end_lineno]
    lines[-1] = lines[-1][: call.end_col_offset]
    lines[0] = lines[0][(name.end_col_offset or 0) - len(name.attr) :]
    return b"\n".join(lines).decode()


@cache
def _lines(text: str) -> list[bytes]:
    return text.encode().splitlines()
