"""Mistakes that raise nothing and are never intended, found in the syntax tree."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from app.content.models import Language
from app.feedback.conditions import one_of
from app.feedback.lost_work import lost_work, statements
from app.feedback.parsing import parse
from app.feedback.problem import Problem
from app.feedback.silent_text import date_pattern, sql_warnings, star_in_like, unescaped
from app.feedback.syntax import (
    Script,
    TooInvolved,
    arguments,
    called,
    code,
    line_of,
    owner_of,
    words,
)
from app.sandbox.protocol import Finished

# Without one of these, no expression needs a look.
_SUSPECT = re.compile(
    r"None|(?i:null\b(?!\()|split|regexp_replace)|mm|:MM|DD|like\(|(desc|descending|reverse) ?="
    r"""|\bf["']|\bstr\(|["'\d]\s+(and|or)\s+["'\d]"""
)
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
        for statement in statements(tree.body):
            if statement is not shown:
                yield from lost_work(statement, script, steps)
        for node in script.nodes if _SUSPECT.search(source) else ():
            if isinstance(node, ast.Compare):
                yield from _compared_with_none(node, script)
            elif isinstance(node, ast.BoolOp):
                yield from _one_value_kept(node, script)
            elif isinstance(node, ast.Call):
                yield from _bad_argument(node, script)

    with suppress(RecursionError, TooInvolved):
        return sorted(islice(problems(), _MOST_FOUND), key=lambda problem: problem.line or 0)
    return []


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


def _one_value_kept(node: ast.BoolOp, script: Script) -> Iterator[Problem]:
    """Between two constants, `and` and `or` give just one of them."""
    if not all(isinstance(each, ast.Constant) for each in node.values):
        return
    match script.parents[node]:
        case ast.Compare(left=column) if script.is_column(column):
            yield one_of(column, node.values, node.lineno)
        case ast.Call(func=ast.Attribute(attr="filter" | "where")) as call if script.is_frame(call):
            word = type(node.op).__name__.lower()
            yield Problem(
                line=node.lineno,
                message=f"Python's `{word}` keeps one of these texts, so Spark sees only that one.",
                hint=f'Write the whole condition as one text: `"... {word.upper()} ..."`.',
            )


def _column_as_text(node: ast.expr, script: Script) -> Iterator[Problem]:
    match node:
        case ast.JoinedStr(values=parts):
            spelt = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
        case ast.Call(func=ast.Name(id="str"), args=spelt):
            pass
        case _:
            return
    # A name that was never assigned is a parameter or a loop's, and most likely holds text.
    assigned = (each for each in spelt if not isinstance(script.value(each), ast.Name))
    if column := next(filter(script.is_column, assigned), None):
        yield Problem(
            line=node.lineno,
            message=f"As text, `{code(column)}` is only `Column<...>`, and not each row's value.",
            hint=f"Build text for each row with `{script.prefix}.concat(...)` or "
            f'`{script.prefix}.format_string(...)`, and convert with `.cast("string")`.',
        )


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
    for keyword in call.keywords if called(call) in ("orderBy", "sort") else ():
        if keyword.arg in ("descending", "desc", "reverse") and script.is_frame(call):
            yield Problem(
                line=keyword.lineno,
                message=f"Spark ignores `{keyword.arg}=`, and sorts in ascending order.",
                hint=f'Write `ascending=False`, or sort by `{script.prefix}.desc("name")`.',
            )
    if called(call) in ("like", "ilike") and given and script.is_column(call):
        yield from star_in_like(script.text(given[-1]) or "", line_of(call))
    for each in given if function in ("lit", "concat") or called(call) in _TAKES_SQL else ():
        yield from _column_as_text(each, script)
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
