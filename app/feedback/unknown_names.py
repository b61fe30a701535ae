"""Methods, functions and variables that do not exist, and values that are not DataFrames."""

import ast
import re

from app.feedback import habits
from app.feedback.incident import Incident
from app.feedback.problem import Problem
from app.feedback.syntax import GROUPINGS, Script, arguments, called, code, line_of, nearest

_QUOTED_NAME = re.compile(r"name '(\w+)'")
_AGGREGATES = ("sum", "mean", "avg", "max", "min", "median", "std", "count")


def pandas_habit(script: Script, node: ast.Attribute) -> Problem:
    frame = code(node.value) if isinstance(node.value, ast.Name) else "df"
    return Problem(
        line=line_of(node),
        message=f"`{node.attr}` belongs to pandas. A Spark DataFrame does not have it.",
        hint=habits.PANDAS_FRAME[node.attr].format(x=frame, F=script.prefix),
    )


def pandas_attribute(incident: Incident) -> Problem | None:
    """Spark takes any unknown attribute for a column, so these fail later, and oddly."""
    script = incident.script
    call = incident.node
    if isinstance(call, ast.Call) and incident.says("keyword argument", "CANNOT_BE_EMPTY"):
        for keyword in call.keywords:
            if keyword.arg in habits.PANDAS_ARGUMENTS and called(call) in incident.offered(
                "DataFrame"
            ):
                return Problem(
                    line=keyword.lineno,
                    message=f"`{keyword.arg}=` belongs to pandas, not to Spark.",
                    hint=habits.PANDAS_ARGUMENTS[keyword.arg].format(call=called(call)),
                )
    if not incident.says("Column", "NOT_SAME_TYPE"):
        return None
    callee = getattr(incident.node, "func", None)
    owner = script.reach([callee.value]) if isinstance(callee, ast.Attribute) else ()
    for node in (*incident.involved, callee, *owner):
        if (
            isinstance(node, ast.Attribute)
            and node.attr in habits.PANDAS_FRAME
            and (node is callee or node.attr not in incident.columns)
            and script.is_frame(node.value)
        ):
            return pandas_habit(script, node)
    return None


def unknown_method(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    if not incident.says("'Column' object is not callable") or not isinstance(node, ast.Call):
        return None
    if not isinstance(callee := node.func, ast.Attribute):
        return None
    name, owner, F = callee.attr, callee.value, script.prefix
    if script.is_column(owner) or getattr(owner, "attr", "") in ("str", "dt"):
        return _unknown_on_column(incident, node, callee)
    if name in habits.PANDAS_FRAME:
        return pandas_habit(script, callee)
    frame = code(owner) if isinstance(owner, ast.Name) else "df"
    meant = nearest(name, incident.offered("DataFrame"))
    given = ", ".join(map(code, arguments(node))) or "..."
    if name in _AGGREGATES:
        hint = f"Write `{frame}.agg({F}.{name}({given}))`, after a `groupBy` if you need groups."
    elif name in incident.offered("Column") and name not in incident.offered("DataFrame"):
        hint = f"It belongs to a Column. Move `.{name}(...)` inside the parentheses, onto one."
    elif meant:
        hint = _did_you_mean(name, meant)
    elif name in incident.offered("functions"):
        hint = f"It is a function on columns. Use `{F}.{name}({given})` inside a `select`."
    else:
        hint = f"Spark took `{name}` for the name of a column. `dir({frame})` lists the methods."
    return Problem(line=line_of(node), message=f"A DataFrame has no method `{name}`.", hint=hint)


def _did_you_mean(name: str, meant: str) -> str:
    camel = "_" in name and meant != meant.lower()
    return f"Did you mean `{meant}`?" + " PySpark spells its methods in camelCase." * camel


def _unknown_on_column(incident: Incident, call: ast.Call, callee: ast.Attribute) -> Problem:
    name, owner, F = callee.attr, callee.value, incident.script.prefix
    if isinstance(owner, ast.Attribute) and owner.attr in ("str", "dt"):
        owner = owner.value
    methods, function = incident.offered("Column"), habits.FUNCTION_FOR.get(name, name)
    meant = name if name in methods else nearest(name, methods)
    same_word = meant and meant.lower() == name.replace("_", "").lower()
    if name in habits.PANDAS_COLUMN:
        hint = f"That is pandas. {habits.PANDAS_COLUMN[name].format(x=code(owner), F=F)}"
    elif function in incident.offered("functions") and name != "distinct" and not same_word:
        given = ", ".join(map(code, [owner, *call.args]))
        hint = f"In Spark it is a function: `{F}.{function}({given})`."
    elif name in incident.offered("DataFrame") and not same_word:
        hint = f"`{name}` is for a DataFrame. Write `select({code(owner)}).{name}(...)` on one."
    elif meant:
        hint = _did_you_mean(name, meant)
    else:
        hint = f"Most work on a column is done by the functions in `{F}`."
    return Problem(line=line_of(call), message=f"A Column has no method `{name}`.", hint=hint)


def not_a_frame(script: Script, node: ast.AST) -> Problem | None:
    """For a value that was used as a DataFrame. The mistake is where the value was made."""
    value = script.value(node)
    holder = f"`{node.id}` is" if isinstance(node, ast.Name) else "this is"
    if isinstance(value, ast.Tuple) and len(value.elts) == 1 and script.is_frame(value.elts[0]):
        return Problem(
            line=value.end_lineno,
            message=f"The comma at the end makes a tuple, so {holder} not a DataFrame.",
            hint="Remove that comma.",
        )
    if (call := called(value)) in GROUPINGS:
        return Problem(
            line=line_of(value),
            message=f"`{call}` only forms groups, so {holder} not a DataFrame yet.",
            hint=f"Say what to work out for each group, with `.agg({script.prefix}.sum(...))` "
            "or `.count()`.",
        )
    if call in habits.ENDS_CHAIN and not script.function(value):
        gives, hint = habits.ENDS_CHAIN[call]
        return Problem(
            line=line_of(value),
            message=f"`{call}()` {gives}, so {holder} not a Spark DataFrame.",
            hint=hint.format(call=call),
        )
    for function in script.nodes:
        if isinstance(function, ast.FunctionDef) and function.name == call:
            if any(isinstance(each, ast.Return) for each in ast.walk(function)):
                return None
            return Problem(
                line=function.body[-1].lineno,
                message=f"`{call}` has no `return`, so it returns None.",
                hint=f"End `{call}` with `return` and the DataFrame that it made.",
            )
    return None


def wrong_owner(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    if "AttributeError" not in incident.raised.exception and not incident.says("subscriptable"):
        return None
    node = node.func if isinstance(node, ast.Call) else node
    if not isinstance(node, ast.Attribute | ast.Subscript):
        return None
    name, owner = getattr(node, "attr", ""), incident.scene.owner
    if not incident.says(name) or owner == "DataFrame":
        return None
    if owner in ("function", "method"):
        return Problem(
            line=line_of(script.value(node.value)),
            message=f"`{code(script.value(node.value))}` is named here but never called.",
            hint=f"Add parentheses: `{code(script.value(node.value))}()`.",
        )
    meant = nearest(name, incident.offered("owner")) if name else None
    for_a_frame = name in incident.offered("DataFrame") or name in habits.PANDAS_FRAME
    misspelt = owner == "GroupedData" and meant and not (for_a_frame or name in incident.columns)
    reads_row = called(script.value(node.value)) in ("first", "head") and not for_a_frame
    if not (misspelt or reads_row) and (problem := not_a_frame(script, node.value)):
        return problem
    if owner == "str" and name in incident.offered("Column"):
        return Problem(
            line=line_of(node),
            message=f"`{code(node.value)}` is a piece of text, and only a Column has `{name}`.",
            hint=f"Write `{script.prefix}.col({code(node.value)}).{name}(...)`.",
        )
    if (
        habits.ON_WINDOWS.get(name) in incident.offered("owner")
        and "Window" in incident.raised.message
    ):
        meant = habits.ON_WINDOWS[name]
    if owner.endswith("functions"):
        meant = habits.FUNCTION_FOR.get(name, meant)
    if meant is None or owner == "NoneType":
        return None
    message = f"`{code(node.value)}` has no `{name}`."
    return Problem(line=line_of(node), message=message, hint=_did_you_mean(name, meant))


def replaced_import(incident: Incident) -> Problem | None:
    """Such as `for col in df.columns`, after `col` was imported."""
    script, node = incident.script, incident.node
    callee = node.func if isinstance(node, ast.Call) else node
    name = callee.value if isinstance(callee, ast.Attribute) else callee
    if not isinstance(name, ast.Name) or not incident.says("is not callable", "has no attribute"):
        return None
    call = node if isinstance(node, ast.Call) else script.parents[node or name]
    if not script.function(call):
        return None
    for each in script.nodes:
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store) and each.id == name.id:
            return Problem(
                line=each.lineno,
                message=f"This variable takes the place of the `{name.id}` that you imported.",
                hint=f"Give the variable another name, so that `{name.id}` stays Spark's.",
            )
    return None


def undefined_name(incident: Incident) -> Problem | None:
    found = _QUOTED_NAME.search(incident.raised.message)
    if found is None or incident.raised.exception not in ("NameError", "ImportError"):
        return None
    name, F = found[1], incident.script.prefix
    if incident.raised.exception == "ImportError":
        meant = "functions" in incident.raised.message and nearest(
            name, incident.offered("functions")
        )
        hint = f"Write `{habits.IMPORTS[name]}`." if name in habits.IMPORTS else None
        message = f"That module has no `{name}` to import."
        hint = hint or (f"Did you mean `{meant}`?" if meant else "Check its spelling.")
        return Problem(line=incident.raised.line, message=message, hint=hint)
    parent = incident.node and incident.script.parents.get(incident.node)
    is_called = getattr(parent, "func", None) is incident.node
    if name in habits.IMPORTS:
        hint = f"Add `{habits.IMPORTS[name]}` at the top."
    elif name.lower() in habits.CONSTANTS:
        hint = f"Python spells it `{habits.CONSTANTS[name.lower()]}`."
    elif is_called and name in incident.offered("functions"):
        hint = f"Write `{F}.{name}`, or add `from pyspark.sql.functions import {name}` at the top."
    elif name.endswith("Type"):
        hint = f"Add `from pyspark.sql.types import {name}` at the top."
    elif name in incident.columns:
        hint = f'A column\'s name goes in quotes: `"{name}"`, or `{F}.col("{name}")`.'
    elif meant := nearest(name, incident.offered("variables")):
        hint = f"Did you mean `{meant}`?"
    else:
        hint = f'Assign or import `{name}` above this line. If it is text, write `"{name}"`.'
    return Problem(line=incident.raised.line, message=f"`{name}` is not defined.", hint=hint)
