"""Explain an error that Python or the PySpark client raised before Spark saw a plan."""

import ast

from app.feedback import habits
from app.feedback.conditions import column_as_bool, name_as_column, plain_condition
from app.feedback.incident import Incident
from app.feedback.problem import Problem
from app.feedback.syntax import Script, arguments, called, code, line_of
from app.feedback.unknown_names import (
    not_a_frame,
    pandas_attribute,
    undefined_name,
    unknown_method,
    wrong_owner,
)

_WANTS_COLUMN = ("should be Column", "should be a Column", "NOT_COLUMN", "should be str or Column")


def explain_python(incident: Incident) -> Problem | None:
    """The most specific explanations come first."""
    rules = (
        undefined_name,
        pandas_attribute,
        _built_in,
        column_as_bool,
        _changed_in_place,
        unknown_method,
        _method_as_value,
        wrong_owner,
        plain_condition,
        _plain_value,
        _frame_as_list,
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
            if incident.says("object is not callable") and script.is_frame(owner):
                return Problem(
                    line=line_of(node),
                    message=f"`{name}` is a property, not a method.",
                    hint=f"Leave out the parentheses: `{code(callee)}`.",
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


def _plain_value(incident: Incident) -> Problem | None:
    script, call = incident.script, incident.node
    if isinstance(call, ast.Compare | ast.BinOp) and incident.says("'str'", "str ("):
        named = script.text(call.left) in incident.columns
        return name_as_column(script, [call]) if named else None
    if not isinstance(call, ast.Call):
        return None
    given = arguments(call)
    if incident.says("should be DataFrame", "'_plan'", "'_session'", "SESSION_NOT_SAME"):
        return next(filter(None, (not_a_frame(script, each) for each in given)), None)
    bare_assert = called(call) == "withColumns" and incident.raised.exception == "AssertionError"
    if not (bare_assert or incident.says(*_WANTS_COLUMN)):
        return None
    F, name = script.prefix, called(call)
    if name == "withColumn":
        given = given[1:]
    elif name == "withColumns" and given:
        given = getattr(script.value(given[0]), "values", given)
    elif name == "when":
        given = given[:1]
    # Most functions take a column's name as text, but these do not.
    text_is_wrong = name in ("withColumn", "withColumns", "when", "agg")
    for each in given:
        text = script.text(each)
        if script.is_column(each) or (text is not None and not text_is_wrong):
            continue
        if script.is_frame(each):
            hint = "To bring in another table's column, `join` the two tables."
        elif problem := name_as_column(script, [script.value(each)]):
            return problem
        elif text in incident.columns:
            hint = f"Write `{F}.col({code(each)})` for the column, or `{F}.lit(...)` for the text."
        elif text is not None and (name in ("when", "agg") or set(text) & set("(*=<>")):
            hint = f"Write `{F}.expr({code(each)})` for SQL, or `{F}.lit(...)` for the text."
        else:
            hint = f"Wrap a constant in `lit`: `{F}.lit({code(each)})`."
        message = f"`{name}` needs a Column, and `{code(each)}` is not one."
        return Problem(line=each.lineno, message=message, hint=hint)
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
    else:
        return None
    return Problem(line=incident.raised.line, message=message, hint=hint)
