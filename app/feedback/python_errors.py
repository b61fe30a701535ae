"""Explain an error that Python or the PySpark client raised before Spark saw a plan."""

import ast

from app.feedback import habits
from app.feedback.conditions import column_as_bool, plain_condition
from app.feedback.incident import Incident
from app.feedback.problem import Problem
from app.feedback.syntax import Script, called, code, line_of, nearest
from app.feedback.unknown_names import (
    pandas_attribute,
    replaced_import,
    undefined_name,
    unknown_method,
    wrong_owner,
)
from app.feedback.wrong_arguments import plain_value, wrong_call, wrong_operator


def explain_python(incident: Incident) -> Problem | None:
    """The most specific explanations come first."""
    rules = (
        undefined_name,
        replaced_import,
        pandas_attribute,
        _built_in,
        column_as_bool,
        _changed_in_place,
        unknown_method,
        _method_as_value,
        wrong_owner,
        plain_condition,
        plain_value,
        _frame_as_list,
        wrong_call,
        wrong_operator,
    )
    return next(filter(None, (rule(incident) for rule in rules)), None)


def built_in_on_column(script: Script, node: ast.AST) -> Problem | None:
    match node:
        case ast.Call(func=ast.Name(id=name), args=[first, *others]) if name in habits.BUILT_INS:
            by_name = name in ("sum", "max", "min", "round", "abs") and script.text(first)
            if script.function(node) or not (by_name or any(map(script.is_column, node.args))):
                return None
            written = habits.BUILT_INS[name]
            if others and name in ("max", "min"):
                written = "{F}.greatest({x})" if name == "max" else "{F}.least({x})"
            given = ", ".join(map(code, node.args))
            return Problem(
                line=node.lineno,
                message=f"This is Python's built-in `{name}`, which knows nothing of columns.",
                hint=f"Use Spark's in place of the built-in: "
                f"`{written.format(F=script.prefix, x=given)}`.",
            )
    return None


def _built_in(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="math"), attr=name), args=[first, *_]):
            if script.is_column(first):
                return Problem(
                    line=node.lineno,
                    message=f"`math.{name}` works on one number, and this is a Column.",
                    hint=f"Write `{script.prefix}.{name}({code(first)})`.",
                )
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name in habits.BUILT_INS:
            if script.function(node) and not script.is_column(first):
                return Problem(
                    line=node.lineno,
                    message=f"Your import replaced Python's built-in `{name}` with Spark's.",
                    hint="Write `from pyspark.sql import functions as F`. Then `F."
                    f"{name}` is Spark's, and `{name}` is the built-in again.",
                )
    return next(
        filter(None, (built_in_on_column(script, each) for each in incident.involved)), None
    )


def _changed_in_place(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    if incident.says("'columns' of 'DataFrame' object has no setter"):
        change = "toDF(...)"
    elif not incident.says("'DataFrame' object does") or not isinstance(node, ast.Subscript):
        return None
    elif incident.says("deletion"):
        change = f"drop({code(node.slice)})"
    else:
        statement = script.parents[node]
        value = code(statement.value) if isinstance(statement, ast.Assign) else "..."
        if isinstance(getattr(statement, "value", None), ast.Constant):
            value = f"{script.prefix}.lit({value})"
        change = f"withColumn({code(node.slice)}, {value})"
    frame = getattr(getattr(node, "value", None), "id", "df")
    return Problem(
        line=incident.raised.line,
        message="A DataFrame cannot be changed in place.",
        hint=f"Make a new one and assign it: `{frame} = {frame}.{change}`.",
    )


def _method_as_value(incident: Incident) -> Problem | None:
    """`df.count` is a method even when there is a column of that name."""
    script, node = incident.script, incident.node
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=name) as callee):
            if incident.says("object is not callable") and (
                name == "read" or script.is_frame(owner)
            ):
                return Problem(
                    line=line_of(node),
                    message=f"`{name}` is a property, not a method.",
                    hint=f"Leave out the parentheses: `{code(callee)}"
                    + (
                        ".parquet(path)`, or another format." if name in ("read", "write") else "`."
                    ),
                )
    if not incident.says("'method'", "'function'", "got method", "got function", "bool"):
        return None
    for each in incident.involved:
        if not isinstance(each, ast.Attribute) or each is node:
            continue
        if getattr(script.parents[each], "func", None) is each:
            continue
        name = each.attr
        of_frame = script.is_frame(each.value) and name in incident.offered("DataFrame")
        if of_frame:
            return Problem(
                line=line_of(each),
                message=f"`{code(each)}` is the DataFrame's method `{name}`, not a column.",
                hint=f'For the column, write `{script.prefix}.col("{name}")`. '
                f"To call the method, write `{name}()`.",
            )
        if script.is_column(each.value) and name in incident.offered("Column"):
            return Problem(
                line=line_of(each),
                message=f"`{name}` is a method, and it was never called.",
                hint=f"Add parentheses: `{code(each)}()`.",
            )
    return None


def _frame_as_list(incident: Incident) -> Problem | None:
    if incident.says("'DataFrame' has no len()"):
        message = "`len` does not work on a DataFrame, whose rows are in Spark."
        frame = code(incident.node.args[0]) if isinstance(incident.node, ast.Call) else "df"
        hint = f"Write `{frame}.count()`."
    elif incident.says("Column is not iterable"):
        message = "A Column describes a calculation. It holds no values to loop over."
        hint = f"Use a function from `{incident.script.prefix}`, or `collect()` the rows first."
    elif incident.says("got slice"):
        message = "A DataFrame cannot be sliced as in pandas: its rows have no positions."
        hint = "Take the first few with `orderBy(...).limit(n)`."
    elif incident.says("'DataFrame' object is not callable"):
        message = "A DataFrame cannot be called like a function."
        hint = 'Take a column with square brackets, as in `df["name"]`, or use `select`.'
    elif isinstance(node := incident.node, ast.Subscript) and incident.script.text(node.slice):
        return _row_by_name(incident, node)
    else:
        return None
    return Problem(line=incident.raised.line, message=message, hint=hint)


def _row_by_name(incident: Incident, node: ast.Subscript) -> Problem | None:
    name, source = incident.script.text(node.slice) or "", called(incident.script.value(node.value))
    if incident.says("list indices") and source in ("collect", "take", "head", "tail"):
        return Problem(
            line=node.lineno,
            message=f"`{source}()` returns a list of rows, and only a row has names.",
            hint=f'Pick a row first, as in `rows[0]["{name}"]`, or loop over the rows.',
        )
    if incident.raised.exception != "PySparkValueError" or incident.raised.message != name:
        return None
    meant = nearest(name, incident.columns)
    return Problem(
        line=node.lineno,
        message=f"This row has no field `{name}`.",
        hint=f"Did you mean `{meant}`?" if meant else "`print(row)` shows the names that it has.",
    )
