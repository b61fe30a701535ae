"""Mistakes that raise nothing and are never intended, found in the syntax tree."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from app.content.models import Language
from app.feedback.problem import Problem
from app.feedback.silent_text import date_pattern, sql_warnings, unescaped
from app.feedback.syntax import (
    GROUPINGS,
    TRANSFORMATIONS,
    Script,
    TooInvolved,
    arguments,
    called,
    code,
    line_of,
    owner_of,
    parse,
    words,
)
from app.feedback.unknown_names import pandas_habit
from app.sandbox.protocol import Finished

# Without one of these, no expression needs a look.
_SUSPECT = re.compile(r"None|(?i:null\b(?!\()|split|regexp_replace)|mm|:MM|DD|\.shape")
_MOST_FOUND = 20
_TAKES_SQL = words("filter where expr selectExpr sql")
_TAKES_DATE_PATTERN = words(
    """to_date to_timestamp try_to_date try_to_timestamp to_timestamp_ntz to_timestamp_ltz
    date_format unix_timestamp to_unix_timestamp from_unixtime"""
)


def silent_mistakes(
    source: str, language: Language, finished: Finished, *, notebook: bool = False
) -> list[Problem]:
    if language == "sql":
        return list(sql_warnings(source, 1))
    tree = parse(source)
    if tree is None:
        return []
    scene = finished.raised and finished.raised.scene
    script = Script(tree, scene.spark_names if scene else finished.spark_names)
    steps = {(site.op, site.line) for site in finished.sites}
    shown = tree.body[-1] if notebook and tree.body else None

    def problems() -> Iterator[Problem]:
        for statement in _statements(tree.body):
            if statement is not shown:
                yield from _lost_work(statement, script, steps)
        for node in script.nodes if _SUSPECT.search(source) else ():
            if isinstance(node, ast.Compare):
                yield from _compared_with_none(node, script)
            elif isinstance(node, ast.Call):
                yield from _bad_argument(node, script)

    with suppress(RecursionError, TooInvolved):
        return sorted(islice(problems(), _MOST_FOUND), key=lambda problem: problem.line or 0)
    return []


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Leaves out a `try` and a `with raises`, where a bare call is made to see whether it fails."""
    pending = list(body)
    for statement in pending:
        yield statement
        if isinstance(statement, ast.With):
            if not any("aises" in called(item.context_expr) for item in statement.items):
                pending += statement.body
        elif isinstance(statement, ast.If | ast.For | ast.While | ast.FunctionDef | ast.ClassDef):
            pending += [*statement.body, *getattr(statement, "orelse", ())]


def _lost_work(
    statement: ast.stmt, script: Script, steps: set[tuple[str, int | None]]
) -> Iterator[Problem]:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name, value=start)) as call):
            last: ast.AST = call
            if called(start) in GROUPINGS:
                last, name = start, called(start)
            # A list has a `sort` too, so the call must be known to be Spark's.
            in_spark = (name, line_of(last)) in steps or script.is_frame(last)
            if name not in TRANSFORMATIONS or not in_spark:
                return
            while isinstance(start, ast.Call | ast.Attribute):
                start = start.func if isinstance(start, ast.Call) else start.value
            frame = start.id if isinstance(start, ast.Name) and start.id != "spark" else "df"
            yield Problem(
                line=statement.lineno,
                message=f"The result of `{name}` is thrown away, so this changes nothing.",
                hint=f"A DataFrame never changes: `{name}` returns a new DataFrame. "
                f"Assign it, as in `{frame} = {frame}.{name}(...)`.",
            )
        case ast.Expr(value=ast.Attribute(value=owner, attr="show" | "printSchema" as name)):
            if script.is_frame(owner):
                yield Problem(
                    line=line_of(statement.value),
                    message=f"`{name}` is named here but never called, so nothing is printed.",
                    hint=f"Add parentheses: `{name}()`.",
                )
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=frame) as owner, attr=name)]):
            if script.is_frame(owner) and script.is_column(statement.value):
                yield Problem(
                    line=statement.lineno,
                    message=f"Assigning to `{frame}.{name}` does not add or change a column.",
                    hint=f'Write `{frame} = {frame}.withColumn("{name}", ...)`.',
                )


def _is_none(node: ast.AST, script: Script) -> bool:
    if isinstance(node, ast.Call) and script.function(node) == "lit" and node.args:
        node = node.args[0]
    return isinstance(node, ast.Constant) and node.value is None


def _compared_with_none(node: ast.Compare, script: Script) -> Iterator[Problem]:
    column, other, operator = node.left, node.comparators[0], node.ops[0]
    if _is_none(column, script):
        column, other = other, column
    if not _is_none(other, script):
        return
    parent = script.parents[node]
    # As in `def f(df): return df.filter(df.x == None)`, where the frame's type is not known.
    of_own_frame = (
        called(parent) in ("filter", "where", "withColumn")
        and isinstance(column, ast.Attribute | ast.Subscript)
        and isinstance(column.value, ast.Name)
        and getattr(owner_of(parent), "id", None) == column.value.id
    )
    if not (script.is_column(column) or of_own_frame):
        return
    test = "isNull" if isinstance(operator, ast.Eq | ast.Is) else "isNotNull"
    hint = f"Write `{code(column)}.{test}()`. Only `isNull` and `isNotNull` can see a null."
    if isinstance(operator, ast.Eq | ast.NotEq):
        message = "A comparison with None is never true in Spark, not even where the value is null."
        yield Problem(line=node.lineno, message=message, hint=hint)
    elif isinstance(operator, ast.Is | ast.IsNot) and not isinstance(column, ast.Name):
        message = "`is` asks about the Column object, and never looks at the values in it."
        yield Problem(line=node.lineno, message=message, hint=hint)


def _bad_argument(call: ast.Call, script: Script) -> Iterator[Problem]:
    function, given = script.function(call), arguments(call)
    pattern = script.text(given[1]) if len(given) > 1 else None
    if pattern is not None:
        line = line_of(script.value(given[1]))
        # Replacing every character with a star masks a value, and is meant.
        removes = function == "regexp_replace" and len(given) > 2 and script.text(given[2]) == ""
        if function == "split" or removes:
            yield from unescaped(function, pattern, line)
        elif function in _TAKES_DATE_PATTERN:
            yield from date_pattern(pattern, line)
    if called(call) in _TAKES_SQL:
        for argument in map(script.value, given):
            if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                script.spend(len(argument.value))
                for problem in sql_warnings(argument.value, argument.lineno):
                    line = min(problem.line or 1, argument.end_lineno or 1)
                    yield problem.model_copy(update={"line": line})
    if called(call) == "print":
        # Spark takes it for a column, and prints `Column<'shape'>`.
        for each in ast.walk(call):
            if (
                isinstance(each, ast.Attribute)
                and each.attr == "shape"
                and script.is_frame(each.value)
            ):
                parent = script.parents[each]
                if parent is call or isinstance(parent, ast.Subscript | ast.FormattedValue):
                    yield pandas_habit(script, each)
    if called(call) == "isin" and _negated(call, script):
        values = (
            script.value(each.value if isinstance(each, ast.Starred) else each) for each in given
        )
        items = (item for each in values for item in getattr(each, "elts", [each]))
        if any(_is_none(item, script) for item in items):
            yield null_in_list(line_of(call))


def _negated(call: ast.Call, script: Script) -> bool:
    match script.parents[call]:
        case ast.UnaryOp(op=ast.Invert()):
            return True
        case ast.Compare(ops=[ast.Eq()], comparators=[ast.Constant(value=False)]):
            return True
    return False


def null_in_list(line: int | None) -> Problem:
    return Problem(
        line=line,
        message="The list given to `isin` holds None, so its negation is never true.",
        hint="Against a null, `isin` answers null in place of false. Take None out of the list "
        'and test for it with `isNull()`, or use a `"left_anti"` join.',
    )
