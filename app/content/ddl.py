"""Spark's DDL type names as Arrow types, without the cost of importing PySpark."""

import re
from collections import deque

import pyarrow as pa

from app.content.problems import suggestion

_SIMPLE = {
    "boolean": pa.bool_(),
    "tinyint": pa.int8(),
    "byte": pa.int8(),
    "smallint": pa.int16(),
    "short": pa.int16(),
    "int": pa.int32(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "long": pa.int64(),
    "float": pa.float32(),
    "real": pa.float32(),
    "double": pa.float64(),
    "string": pa.string(),
    "binary": pa.binary(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
    "timestamp_ltz": pa.timestamp("us", "UTC"),
    "timestamp_ntz": pa.timestamp("us"),
}
_TOKEN = re.compile(r"`[^`]+`|\w+|\S")
_MAX_PRECISION = 38


def parse_type(ddl: str) -> pa.DataType:
    """Raises ValueError with a sentence for the author."""
    tokens = deque(_TOKEN.findall(ddl))
    parsed = _type(tokens)
    if tokens:
        raise ValueError(f"`{tokens[0]}` is left over after the type.")
    return parsed


def spell_type(kind: pa.DataType) -> str:
    """The nearest type that a dataset can have. Raises ValueError if there is none."""
    if pa.types.is_dictionary(kind):
        return spell_type(kind.value_type)
    if pa.types.is_map(kind):
        return f"map<{spell_type(kind.key_type)}, {spell_type(kind.item_type)}>"
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return f"array<{spell_type(kind.value_type)}>"
    if pa.types.is_struct(kind):
        return f"struct<{', '.join(f'`{x.name}`: {spell_type(x.type)}' for x in kind)}>"
    if pa.types.is_decimal(kind):
        return f"decimal({kind.precision},{kind.scale})"
    if pa.types.is_timestamp(kind):
        return "timestamp" if kind.tz else "timestamp_ntz"
    if pa.types.is_unsigned_integer(kind):
        return "bigint"
    if kind in (pa.null(), pa.large_string(), pa.string_view()):
        return "string"
    for name, simple in _SIMPLE.items():
        if simple == kind:
            return name
    raise ValueError(f"Spark has no type for {kind}.")


def _type(tokens: deque[str]) -> pa.DataType:
    name = _next(tokens).lower()
    if name in _SIMPLE:
        return _SIMPLE[name]
    if name in ("decimal", "dec", "numeric"):
        return _decimal(tokens)
    if name not in ("array", "map", "struct"):
        known = [*_SIMPLE, "decimal", "array", "map", "struct"]
        raise ValueError(
            f"`{name}` is not a type that a dataset can have.{suggestion(name, known)}"
        )
    _expect(tokens, "<")
    if name == "array":
        parsed = pa.list_(pa.field("element", _type(tokens)))
    elif name == "map":
        key = _type(tokens)
        _expect(tokens, ",")
        parsed = pa.map_(key, _type(tokens))
    else:
        parsed = _struct(tokens)
    _expect(tokens, ">")
    return parsed


def _decimal(tokens: deque[str]) -> pa.DataType:
    precision, scale = 10, 0
    if _accept(tokens, "("):
        precision = _number(tokens)
        scale = _number(tokens) if _accept(tokens, ",") else 0
        _expect(tokens, ")")
    if not (1 <= precision <= _MAX_PRECISION and scale <= precision):
        raise ValueError(
            f"A decimal has 1 to {_MAX_PRECISION} digits, and no more places than that."
        )
    return pa.decimal128(precision, scale)


def _struct(tokens: deque[str]) -> pa.DataType:
    fields: dict[str, pa.Field] = {}
    while not fields or _accept(tokens, ","):
        name = _next(tokens).strip("`")
        if name.lower() in fields:
            raise ValueError(f"The field `{name}` appears twice.")
        _accept(tokens, ":")
        fields[name.lower()] = pa.field(name, _type(tokens))
    return pa.struct(fields.values())


def _number(tokens: deque[str]) -> int:
    token = _next(tokens)
    if not token.isdecimal():
        raise ValueError(f"Expected a number, but found `{token}`.")
    return int(token)


def _next(tokens: deque[str]) -> str:
    if not tokens:
        raise ValueError("The type ends too early.")
    return tokens.popleft()


def _accept(tokens: deque[str], token: str) -> bool:
    found = bool(tokens) and tokens[0] == token
    if found:
        tokens.popleft()
    return found


def _expect(tokens: deque[str], token: str) -> None:
    if not _accept(tokens, token):
        raise ValueError(
            f"Expected `{token}`, but found {f'`{tokens[0]}`' if tokens else 'the end'}."
        )
