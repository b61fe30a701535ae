"""Explain an error of Spark's by its class, and find the line that holds the mistake."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.connect.messages import Failure
from app.feedback import habits
from app.feedback.conditions import missing_parentheses
from app.feedback.findings import listed
from app.feedback.problem import Problem
from app.feedback.python_errors import built_in_on_column
from app.feedback.spark_wording import SQL_HINTS, WORDING
from app.feedback.syntax import Script, called, code, line_of, nearest, owner_of
from app.feedback.unknown_names import pandas_habit

_QUOTED = re.compile(r"`((?:[^`]|``)*)`(?![.`])")
_LONGEST_PARAMETER = 120


@dataclass(frozen=True, slots=True)
class _Case:
    script: Script
    failure: Failure
    line: int | None
    columns: Sequence[str]
    in_sql: bool

    def names(self, *keys: str) -> list[str]:
        """The names in a parameter, without their tables."""
        text = next(filter(None, map(self.failure.parameters.get, keys)), "")[:2_000]
        return _QUOTED.findall(text) or [text.strip('"')][: bool(text)]

    def line_with(self, test: Callable[[ast.AST], object]) -> int | None:
        node = self.script.find(self.line, test)
        return line_of(node) if node else self.line


class _Parameters(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return "..."


def explain_spark(
    script: Script, failure: Failure, line: int | None, columns: Sequence[str], *, in_sql: bool
) -> Problem | None:
    case = _Case(script, failure, line, columns, in_sql)
    full = failure.error_class or ""
    family = full.partition(".")[0]
    if family in ("DATATYPE_MISMATCH", "CAST_INVALID_INPUT"):
        used = script.used_on(line)
        if problem := missing_parentheses(script, used) or _text_added(case, used):
            return problem
    if (rule := _RULES.get(family)) and (problem := rule(case)):
        return problem
    wording = WORDING.get(full) or WORDING.get(family)
    if wording is None:
        return None
    values = _Parameters(
        {key: text[:_LONGEST_PARAMETER].strip('"`') for key, text in failure.parameters.items()},
        F=script.prefix,
    )

    def marks_the_spot(node: ast.AST) -> bool:
        return (called(node) or type(getattr(node, "op", node)).__name__) in wording.at

    # Spark's own line for a Column operation is exact.
    spot = script.find(line, marks_the_spot) if wording.at else None
    values["code"] = code(spot) if spot else "..."
    if isinstance(spot, ast.BinOp):
        values["operands"] = f"{code(spot.left)}, {code(spot.right)}"
    hint = SQL_HINTS.get(family, wording.hint) if in_sql else wording.hint
    return Problem(
        line=line_of(spot) if spot and not failure.call_site else line,
        message=wording.message.format_map(values),
        hint=hint.format_map(values),
    )


def _mentions(name: str) -> Callable[[ast.AST], bool]:
    whole_word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")

    def test(node: ast.AST) -> bool:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return bool(whole_word.search(node.value))
        return isinstance(node, ast.Attribute) and node.attr == name

    return test


def _line_of_name(case: _Case, node: ast.AST | None, name: str) -> int | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", node.value)
        within = node.value.count("\n", 0, found.start() if found else 0)
        return min(node.lineno + within, node.end_lineno or node.lineno)
    return line_of(node) if node else case.line


def _missing_column(case: _Case) -> Problem | None:
    script, F = case.script, case.script.prefix
    name = next(reversed(case.names("objectName", "name", "colName", "fieldName")), None)
    if name is None:
        return None
    node = script.find(case.line, _mentions(name))
    if isinstance(node, ast.Attribute) and name in habits.PANDAS_FRAME:
        return pandas_habit(script, node)
    if node is None:
        # `max("amount")` is the letter u, which is then looked for as a column.
        for each in script.used_on(case.line):
            if problem := built_in_on_column(script, each):
                return problem
    here = case.names("proposal", "suggestion", "fields")
    texts = (each.value for each in script.nodes if isinstance(each, ast.Constant))
    written = {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}
    meant = nearest(name, here or [*case.columns, *written])
    computed = next((each for each in here if f"({name})" in each), None)
    there_are = f" The nearest names here are {listed(here)}." if here else ""
    parent = node and script.parents[node]
    if alias := next((each for each in script.nodes if _names_a_frame(script, each, name)), None):
        return Problem(
            line=line_of(alias),
            message=f"There is no column `{name}`: this `alias` names the whole DataFrame.",
            hint=f'Move `.alias("{name}")` inside the parentheses, onto the column.',
        )
    if computed:
        hint = f"The aggregation named it `{computed}`. Choose a name there with an `alias`."
    elif "DATAFRAME_COLUMN" in (case.failure.error_class or "") and name in case.columns:
        hint = "It was taken from a DataFrame that lacks it, or is not an input of this step. "
        hint += f'Write `{F}.col("{name}")`, or `join` that DataFrame first.'
    elif name in case.columns:
        hint = (
            f"An earlier step, such as a `select` or a `groupBy`, may have left it out.{there_are}"
        )
    elif meant:
        hint = f"Did you mean `{meant}`?"
    elif "," in name:
        hint = "Give each column its own pair of quotes."
    elif case.in_sql or (isinstance(node, ast.Constant) and node.value != name):
        hint = f"If you meant the text, put it in single quotes: `'{name}'`.{there_are}"
    elif parent and script.function(parent) not in ("", "col"):
        hint = f'If you meant the text, write `{F}.lit("{name}")`.{there_are}'
    else:
        hint = f"Check the name against `printSchema()`.{there_are}"
    message = f"There is no column `{name}` at this point."
    return Problem(line=_line_of_name(case, node, name), message=message, hint=hint)


def _names_a_frame(script: Script, node: ast.AST, name: str) -> bool:
    match node:
        case ast.Call(
            func=ast.Attribute(attr="alias", value=owner), args=[ast.Constant(value=text)]
        ):
            return text == name and script.is_frame(owner)
    return False


def _ambiguous(case: _Case) -> Problem | None:
    name = next(reversed(case.names("name")), "the name")
    node = case.script.find(case.line, _mentions(name))
    hint = f"Both sides of the join have it. Say which with an alias, as in `a.{name}`"
    hint += ". If it is the key, " + (
        f"write `USING ({name})`." if case.in_sql else f'pass `on="{name}"`.'
    )
    return Problem(
        line=_line_of_name(case, node, name),
        message=f"There are two columns called `{name}`, and Spark cannot tell which you mean.",
        hint=hint,
    )


def _without_over(case: _Case) -> Problem:
    script = case.script
    name = next(iter(case.names("funcName")), "row_number").partition("(")[0]

    def bare(node: ast.AST) -> bool:
        return called(node) == name and getattr(script.parents[node], "attr", "") != "over"

    windows = (
        each.targets[0]
        for each in script.nodes
        if isinstance(each, ast.Assign)
        and called(each.value) in ("orderBy", "partitionBy")
        and any(getattr(part, "id", "") == "Window" for part in ast.walk(each.value))
    )
    window = next(map(code, windows), "Window.partitionBy(...).orderBy(...)")
    return Problem(
        line=case.line_with(bare),
        message=f"`{name}` is a window function, and it was given no window.",
        hint=f"Add `OVER (PARTITION BY ... ORDER BY ...)` after `{name}`."
        if case.in_sql
        else f"Add `.over({window})` after `{name}(...)`.",
    )


def _unordered_window(case: _Case) -> Problem:
    script = case.script
    name = next(iter(case.names("wf_name", "wf_expr")), "this function").partition("(")[0]

    def unordered(node: ast.AST) -> bool:
        if called(node) != "partitionBy":
            return False
        followed = getattr(script.parents[node], "attr", "") == "orderBy"
        return not followed and called(owner_of(node)) != "orderBy"

    return Problem(
        line=case.line_with(unordered),
        message=f"`{name}` needs the rows of its window in an order, and this window has none.",
        hint="Add `ORDER BY` inside `OVER (...)`."
        if case.in_sql
        else "Add `.orderBy(...)` to the window, after `partitionBy(...)`.",
    )


def _text_added(case: _Case, used: Sequence[ast.AST]) -> Problem | None:
    for node in used:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            texts = (case.script.text(side) for side in (node.left, node.right))
            if any(text is not None for text in texts) and case.script.is_column(node):
                F = case.script.prefix
                return Problem(
                    line=node.lineno,
                    message="On Columns, `+` adds numbers. It does not join text.",
                    hint=f"Use `{F}.concat(...)`, with `{F}.lit(...)` around each fixed text.",
                )
    return None


_RULES: dict[str, Callable[[_Case], Problem | None]] = {
    "UNRESOLVED_COLUMN": _missing_column,
    "CANNOT_RESOLVE_DATAFRAME_COLUMN": _missing_column,
    "UNRESOLVED_USING_COLUMN_FOR_JOIN": _missing_column,
    "FIELD_NOT_FOUND": _missing_column,
    "AMBIGUOUS_REFERENCE": _ambiguous,
    "AMBIGUOUS_COLUMN_REFERENCE": _ambiguous,
    "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE": _without_over,
    "WINDOW_FUNCTION_FRAME_NOT_ORDERED": _unordered_window,
}
