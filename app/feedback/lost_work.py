"""Statements that run, and do nothing of what they seem to do."""

import ast
from collections.abc import Iterator

from app.feedback.problem import Problem
from app.feedback.syntax import GROUPINGS, TRANSFORMATIONS, Script, called, code, line_of
from app.feedback.unknown_names import pandas_habit


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Leaves out a `try` and a `with raises`, where a bare call is made to see whether it fails."""
    pending = list(body)
    for statement in pending:
        yield statement
        if isinstance(statement, ast.With):
            if not any("aises" in called(item.context_expr) for item in statement.items):
                pending += statement.body
        elif isinstance(statement, ast.If | ast.For | ast.While | ast.FunctionDef | ast.ClassDef):
            pending += [*statement.body, *getattr(statement, "orelse", ())]


def lost_work(
    statement: ast.stmt, script: Script, steps: set[tuple[str, int | None]]
) -> Iterator[Problem]:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name, value=start)) as call):
            last: ast.AST = call
            if called(start) in GROUPINGS:
                last, name = start, called(start)
            # A list has a `sort` too, so the call must be known to be Spark's.
            in_spark = (name, line_of(last)) in steps or script.is_frame(last)
            if name not in TRANSFORMATIONS or not in_spark or _only_looks(call, script):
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
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=printed)):
            yield from _printed_in_vain(printed, script)
        case ast.For(target=ast.Name(id="row" | "record"), iter=frame_or_rows):
            if script.is_frame(frame_or_rows):
                yield Problem(
                    line=statement.lineno,
                    message="A loop over a DataFrame gives its Columns, not its rows.",
                    hint=f"Loop over `{code(frame_or_rows)}.collect()`.",
                )
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=frame) as owner, attr=name)]):
            if script.is_frame(owner) and script.is_column(statement.value):
                yield Problem(
                    line=statement.lineno,
                    message=f"Assigning to `{frame}.{name}` does not add or change a column.",
                    hint=f'Write `{frame} = {frame}.withColumn("{name}", ...)`.',
                )


def _only_looks(call: ast.Call, script: Script) -> bool:
    """A `transform` may be there for what its function prints or checks."""
    name = getattr(call.args[0], "id", "") if called(call) == "transform" and call.args else ""
    script.spend(len(script.nodes) if name else 0)
    functions = (x for x in script.nodes if isinstance(x, ast.FunctionDef) and x.name == name)
    return bool(name) and any(
        isinstance(node, ast.Assert | ast.Raise) or called(node) in ("print", "show", "printSchema")
        for node in script.reach(functions)
    )


def _printed_in_vain(printed: list[ast.expr], script: Script) -> Iterator[Problem]:
    for node in (node for each in printed for node in ast.walk(each)):
        if not isinstance(node, ast.Attribute) or node.attr not in ("shape", "count"):
            continue
        shown = node in printed or isinstance(
            script.parents[node], ast.Subscript | ast.FormattedValue
        )
        if not shown or not script.is_frame(node.value):
            continue
        if node.attr == "shape":  # Spark takes it for a column, and prints `Column<'shape'>`
            yield pandas_habit(script, node)
        else:
            yield Problem(
                line=line_of(node),
                message="`count` is named here but never called, so no number is printed.",
                hint=f"Add parentheses: `{code(node)}()`.",
            )
