"""A column's name that Spark cannot find, or finds twice."""

import ast
import re
from collections.abc import Callable, Sequence

from app.feedback import habits
from app.feedback.incident import SparkIncident
from app.feedback.phrases import listed
from app.feedback.problem import Problem
from app.feedback.python_errors import built_in_on_column
from app.feedback.syntax import Script, called, line_of, nearest
from app.feedback.unknown_names import pandas_habit

_DIRECTION = re.compile(r"(?:(\w+) )?(asc|desc)(?:ending)?", re.IGNORECASE)
_EXPRESSION = re.compile(r"[-+*/=<>(]| as ", re.IGNORECASE)


def missing_column(case: SparkIncident) -> Problem | None:
    script = case.script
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
    if alias := next((each for each in script.nodes if _names_a_frame(script, each, name)), None):
        return Problem(
            line=line_of(alias),
            message=f"There is no column `{name}`: this `alias` names the whole DataFrame.",
            hint=f'Move `.alias("{name}")` inside the parentheses, onto the column.',
        )
    here = case.names("proposal", "suggestion", "fields")
    return Problem(
        line=_line_of_name(case, node, name),
        message=f"There is no column `{name}` at this point.",
        hint=_not_a_name(case, name, node, here) or _wrong_name(case, name, node, here),
    )


def _not_a_name(
    case: SparkIncident, name: str, node: ast.AST | None, here: Sequence[str]
) -> str | None:
    """For text that was never meant as one column's name."""
    if not isinstance(node, ast.Constant) or node.value != name:
        return None
    F, call = case.script.prefix, called(case.script.parents[node])
    if call in ("orderBy", "sort") and (found := _DIRECTION.fullmatch(name)):
        column, direction = found[1] or "name", found[2].lower()
        return f'Give the direction with a function: `{F}.{direction}("{column}")`.'
    known = {*here, *case.columns} - {name}
    if two := min((each for each in known if name.removeprefix(each) in known), default=None):
        return f'A comma is missing, so Python joined two names: `"{two}", "{name[len(two) :]}"`.'
    if "," in name and "(" not in name:
        return "Give each column its own pair of quotes."
    # `sum(amount)` is the name that an aggregation gives, so it may be only misspelt.
    alike = nearest(name, (each for each in here if _EXPRESSION.search(each)))
    if _EXPRESSION.search(name) and not alike and set(here) & set(re.findall(r"\w+", name)):
        return f'Text here is taken for one column\'s name. For SQL, write `{F}.expr("{name}")`.'
    return None


def _wrong_name(case: SparkIncident, name: str, node: ast.AST | None, here: Sequence[str]) -> str:
    script, F = case.script, case.script.prefix
    texts = (each.value for each in script.nodes if isinstance(each, ast.Constant))
    written = {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}
    meant = nearest(name, here or [*case.columns, *written])
    there_are = f" The nearest names here are {listed(here)}." if here else ""
    if side := case.failure.parameters.get("side"):
        condition = "`ON a.x = b.y`" if case.in_sql else 'a condition, as in `a["x"] == b["y"]`'
        return (
            f"Both sides need a key that is given by name, and the {side} side lacks it."
            + (f" Did you mean `{meant}`?" if meant else there_are)
            + f" If the names differ, join with {condition}."
        )
    if computed := next((each for each in here if f"({name})" in each), None):
        return f"The aggregation named it `{computed}`. Choose a name there with an `alias`."
    if "DATAFRAME_COLUMN" in (case.failure.error_class or "") and name in case.columns:
        return (
            "It was taken from a DataFrame that lacks it, or is not an input of this step. "
            f'Write `{F}.col("{name}")`, or `join` that DataFrame first.'
        )
    if name in case.columns:
        return (
            f"An earlier step, such as a `select` or a `groupBy`, may have left it out.{there_are}"
        )
    in_sql = case.in_sql or (isinstance(node, ast.Constant) and node.value != name)
    sql = case.source if case.in_sql else str(getattr(node, "value", ""))
    if in_sql and re.search(rf"\bas `?{re.escape(name)}\b", sql, re.IGNORECASE):
        return (
            "`WHERE` runs before `SELECT` has given this name. Filter an aggregate with `HAVING`, "
            "and anything else in an outer query, whose subquery must select the name."
        )
    if meant:
        return f"Did you mean `{meant}`?"
    if in_sql:
        return f"If you meant the text, put it in single quotes: `'{name}'`.{there_are}"
    if node and script.function(script.parents[node]) not in ("", "col"):
        return f'If you meant the text, write `{F}.lit("{name}")`.{there_are}'
    return f"Check the name against `printSchema()`.{there_are}"


def ambiguous_column(case: SparkIncident) -> Problem:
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


def _whole_word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")


def _mentions(name: str) -> Callable[[ast.AST], bool]:
    whole_word = _whole_word(name)

    def test(node: ast.AST) -> bool:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return bool(whole_word.search(node.value))
        return isinstance(node, ast.Attribute) and node.attr == name

    return test


def _line_of_name(case: SparkIncident, node: ast.AST | None, name: str) -> int | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        found = _whole_word(name).search(node.value)
        within = node.value.count("\n", 0, found.start() if found else 0)
        return min(node.lineno + within, node.end_lineno or node.lineno)
    return line_of(node) if node else case.line


def _names_a_frame(script: Script, node: ast.AST, name: str) -> bool:
    match node:
        case ast.Call(
            func=ast.Attribute(attr="alias", value=owner), args=[ast.Constant(value=text)]
        ):
            return text == name and script.is_frame(owner)
    return False
