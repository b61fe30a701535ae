"""Spark's methods and operators, given what they cannot take."""

import ast

from app.feedback.conditions import name_as_column
from app.feedback.incident import Incident
from app.feedback.problem import Problem
from app.feedback.syntax import GROUPINGS, arguments, called, code, line_of, owner_of, words
from app.feedback.unknown_names import not_a_frame

_WANTS_COLUMN = ("should be Column", "should be a Column", "NOT_COLUMN", "should be str or Column")
_TAKES_SEVERAL = words("agg drop concat concat_ws coalesce greatest least")
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp)
_BAD_ARGUMENTS = ("UNSUPPORTED_JOIN_TYPE", "SESSION_NOT_SAME", "AXIS_LENGTH_MISMATCH")
# Methods, and how to call them. {call} is the method, and {F} the learner's functions module.
_USAGE = {
    "agg": 'Give one named Column for each result, as in `agg({F}.sum("x").alias("total"), '
    '{F}.max("x").alias("top"))`.',
    "sum avg mean min max": "It takes columns of numbers, by name. For anything else, write "
    '`agg({F}.{call}(...).alias("name"))`.',
    "count": 'Count rows with `count()` or `agg({F}.count("*"))`, and the values of a column with '
    '`agg({F}.count("name"))`.',
    "filter where": "It takes one condition. Combine several as `(...) & (...)`.",
    "withColumn": 'The name comes first, and then the Column: `withColumn("name", ...)`.',
    "withColumnRenamed": 'Write `withColumnRenamed("old", "new")`. For a dictionary of names, use '
    "`withColumnsRenamed`.",
    "distinct": 'It takes no columns. Write `select("name").distinct()`, or '
    '`dropDuplicates(["name"])` to keep whole rows.',
    "dropDuplicates drop_duplicates": 'Put the names in a list: `{call}(["a", "b"])`.',
    "join": 'Write `a.join(b, on=["key", "other_key"], how="left")`, where `b` is a DataFrame. '
    "`how` is `inner`, `left`, `right`, `full`, `left_semi`, `left_anti` or `cross`.",
    "union unionAll unionByName": "It takes one DataFrame. Chain more: `a.{call}(b).{call}(c)`.",
    "when": "Write `{F}.when(condition, value).otherwise(other_value)`.",
    "otherwise": "It ends a `when`, once: `{F}.when(condition, value).otherwise(other_value)`.",
    "between": "Give the two ends on their own: `between(low, high)`.",
    "cast try_cast astype": 'Name the type as text, as in `{call}("int")`, or call its class, as '
    "in `{call}(IntegerType())`.",
    "over": 'It takes a window, as in `over(Window.partitionBy("name"))`.',
    "limit offset": "It takes a whole number, without quotes: `{call}(3)`.",
    "createDataFrame": "Give each row one value for each column, and each column one type: `3.0` "
    'beside `2.5`, and `Decimal("2.5")` for a decimal.',
}
_USAGE_OF = {name: usage for names, usage in _USAGE.items() for name in names.split()}
_ON_COLUMNS: dict[type[ast.operator], str] = {
    ast.BitXor: "For a power, write `{a} ** {b}`.",
    ast.FloorDiv: "Write `{F}.floor({a} / {b})`.",
}
_ON_FRAMES: dict[type[ast.operator], str] = {
    ast.Add: "Stack their rows with `{a}.unionByName({b})`.",
    ast.Sub: "Take rows away with `{a}.exceptAll({b})`.",
}


def _usage(incident: Incident, name: str) -> str:
    return _USAGE_OF[name].format(call=name, F=incident.script.prefix)


def wrong_call(incident: Incident) -> Problem | None:
    script, call = incident.script, incident.node
    owner = owner_of(call)
    if owner and script.is_frame(owner) and incident.says("interpreted as an integer"):
        # The number is not looked at until the plan is sent.
        call = script.find(incident.raised.line, lambda x: called(x) in ("limit", "offset"))
    raised = incident.raised.exception
    refused = raised.endswith(("TypeError", "AssertionError")) or incident.says(*_BAD_ARGUMENTS)
    if call is None or not refused or (name := called(call)) not in _USAGE_OF:
        return None
    of_spark = script.is_frame(call) or incident.says("DataFrame.", "GroupedData.", "Column.")
    of_spark = of_spark or called(owner and script.value(owner)) in GROUPINGS
    if not (of_spark or script.is_column(call)):
        return None
    message = f"`{name}` cannot be called like this."
    return Problem(line=line_of(call), message=message, hint=_usage(incident, name))


def wrong_operator(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    if not isinstance(node, ast.BinOp) or not incident.says("unsupported operand"):
        return None
    if incident.says("'DataFrame' and 'DataFrame'"):
        kind, hint = "DataFrames", _ON_FRAMES.get(type(node.op))
    elif incident.says("'Column'"):
        kind, hint = "a Column", _ON_COLUMNS.get(type(node.op))
    else:
        return None
    a, b = (
        f"({code(x)})" if isinstance(x, ast.BinOp) else code(x) for x in (node.left, node.right)
    )
    return Problem(
        line=node.lineno,
        message=f"This operator does not work on {kind}.",
        hint=hint and hint.format(a=a, b=b, F=script.prefix),
    )


def plain_value(incident: Incident) -> Problem | None:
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
    if name == "withColumn" and given and script.is_column(given[0]):
        return None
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
        items = getattr(script.value(each), "elts", [each])
        if name == "concat" and any(map(script.is_frame, items)):
            hint = "`concat` joins text. Stack two DataFrames with `a.unionByName(b)`."
        elif name in _TAKES_SEVERAL and isinstance(script.value(each), _SEQUENCES):
            hint = f"Unpack the list with a star: `{name}(*{code(each)})`."
        elif script.is_frame(each):
            hint = "To bring in another table's column, `join` the two tables."
        elif problem := name_as_column(script, [script.value(each)]):
            return problem
        elif name == "agg" and text is not None and "(" not in text:
            hint = _usage(incident, name)
        elif text in incident.columns:
            hint = f"Write `{F}.col({code(each)})` for the column, or `{F}.lit(...)` for the text."
        elif text is not None and (name in ("when", "agg") or set(text) & set("(*=<>")):
            hint = f"Write `{F}.expr({code(each)})` for SQL, or `{F}.lit(...)` for the text."
        else:
            hint = f"Wrap a constant in `lit`: `{F}.lit({code(each)})`."
        message = f"`{name}` needs a Column, and `{code(each)}` is not one."
        return Problem(line=each.lineno, message=message, hint=hint)
    return None
