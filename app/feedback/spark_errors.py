"""Explain an error of Spark's by its class, and find the line that holds the mistake."""

import ast
import re
from collections.abc import Callable, Sequence

from app.feedback.column_names import ambiguous_column, missing_column
from app.feedback.conditions import bare_value, missing_parentheses
from app.feedback.incident import SparkIncident
from app.feedback.parsing import MOST_CHARACTERS
from app.feedback.problem import Problem
from app.feedback.silent_text import sql_outline
from app.feedback.spark_wording import SQL_HABITS, SQL_HINTS, WORDING
from app.feedback.syntax import called, code, line_of, owner_of

_LONGEST_PARAMETER = 120


class _Parameters(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return "..."


def explain_spark(case: SparkIncident) -> Problem | None:
    script, failure, line = case.script, case.failure, case.line
    full = failure.error_class or ""
    family = full.partition(".")[0]
    if family in ("DATATYPE_MISMATCH", "CAST_INVALID_INPUT"):
        used = script.used_on(line)
        problem = missing_parentheses(script, used) or bare_value(script, used)
        if problem := problem or _text_added(case, used) or _mixed_branches(case, used):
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
    hint = SQL_HINTS.get(family, wording.hint) if case.in_sql else wording.hint
    problem = Problem(
        line=line_of(spot) if spot and not failure.call_site else line,
        message=wording.message.format_map(values),
        hint=hint.format_map(values),
    )
    return _sql_habit(case, family, problem)


def _sql_habit(case: SparkIncident, family: str, problem: Problem) -> Problem:
    """Sharpens `problem` if the SQL shows a usual cause of this class of error."""
    texts = (each for each in case.script.used_on(case.line) if isinstance(each, ast.Constant))
    pieces = [(each.value, each) for each in texts if isinstance(each.value, str)]
    for sql, node in [(case.source[:MOST_CHARACTERS], None)] if case.in_sql else pieces:
        for families, pattern, hint in SQL_HABITS:
            if family in families and (found := re.search(pattern, sql_outline(sql), re.I | re.S)):
                within = sql.count("\n", 0, found.start(found.lastindex or 0))
                line = min(node.lineno + within, node.end_lineno or 1) if node else 1 + within
                return problem.model_copy(update={"line": line, "hint": hint or problem.hint})
    return problem


def _without_over(case: SparkIncident) -> Problem:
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


def _unordered_window(case: SparkIncident) -> Problem:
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


def _text_added(case: SparkIncident, used: Sequence[ast.AST]) -> Problem | None:
    details = case.failure.parameters
    both_text = "STRING" in details.get("actualDataType", "") and " + " in details.get(
        "sqlExpr", ""
    )
    for node in used:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            texts = (case.script.text(side) for side in (node.left, node.right))
            if (both_text or any(x is not None for x in texts)) and case.script.is_column(node):
                F = case.script.prefix
                return Problem(
                    line=node.lineno,
                    message="On Columns, `+` adds numbers. It does not join text.",
                    hint=f"Use `{F}.concat(...)`, with `{F}.lit(...)` around each fixed text.",
                )
    return None


def _mixed_branches(case: SparkIncident, used: Sequence[ast.AST]) -> Problem | None:
    value = case.failure.parameters.get("expression", "").strip("'")
    for node in used:
        is_branch = isinstance(node, ast.Call) and called(node) in ("when", "otherwise")
        if is_branch and value in map(case.script.text, getattr(node, "args", [])[-1:]):
            return Problem(
                line=line_of(node),
                message=f"A column has one type, but this `when` gives the text '{value[:60]}' in "
                "one branch and something else in another.",
                hint="Make every branch text, or none. For no value, give `None`.",
            )
    return None


_RULES: dict[str, Callable[[SparkIncident], Problem | None]] = {
    "UNRESOLVED_COLUMN": missing_column,
    "CANNOT_RESOLVE_DATAFRAME_COLUMN": missing_column,
    "UNRESOLVED_USING_COLUMN_FOR_JOIN": missing_column,
    "FIELD_NOT_FOUND": missing_column,
    "AMBIGUOUS_REFERENCE": ambiguous_column,
    "AMBIGUOUS_COLUMN_REFERENCE": ambiguous_column,
    "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE": _without_over,
    "WINDOW_FUNCTION_FRAME_NOT_ORDERED": _unordered_window,
}
