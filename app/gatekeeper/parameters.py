"""Values for `spark.sql(query, args)`, which Spark pastes into the query after we vet it."""

import re
from typing import Any

from app.connect.protos import proto
from app.limits import Refused

_CONSTRUCTORS = ("array", "map", "struct", "map_from_arrays", "map_from_entries")
# These bring names of the learner's choosing into the text, outside a string's quoting.
_NAMED_TYPES = ("struct", "udt", "unparsed")


def check_parameter(value: proto.Expression) -> None:
    kind = value.WhichOneof("expr_type")
    if kind == "alias" and all(re.fullmatch(r"\w+", name) for name in value.alias.name):
        check_parameter(value.alias.expr)
    elif kind == "unresolved_function" and value.unresolved_function.function_name in _CONSTRUCTORS:
        for argument in value.unresolved_function.arguments:
            check_parameter(argument)
    elif kind != "literal" or _has_named_type(value.literal):
        raise Refused(
            "A SQL parameter must be a plain value.",
            "Pass a Python value, or `F.lit`, `F.array`, `F.create_map` or `F.struct` of values.",
        )


def _has_named_type(message: Any) -> bool:
    return any(
        field.name in _NAMED_TYPES
        or any(map(_has_named_type, value if field.is_repeated else [value]))
        for field, value in message.ListFields()
        if field.message_type is not None
    )
