"""JSON Lines, or one JSON array of rows."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa

from app.content.rows.records import Record, RowsError, positions_by_name

_BETWEEN_ROWS = re.compile(r"[\s,]*")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("A key appears twice in one object.")
    return members


# Decimals, so that no digit is lost before the column's type is known.
DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_object)


def json_records(text: str, schema: pa.Schema) -> Iterator[Record]:
    for line, row in _values(text):
        try:
            yield line, object_cells(row, schema)
        except ValueError as error:
            raise RowsError(line, str(error)) from error


def json_headings(text: str) -> list[str]:
    return list({key: None for _, row in _values(text) if isinstance(row, dict) for key in row})


def _values(text: str) -> Iterator[tuple[int, Any]]:
    text = text.rstrip()
    if not text:
        raise RowsError(1, "This file is empty. For a table with no rows, write `empty = true`.")
    position = 0
    if text.lstrip().startswith("[") and text.endswith("]"):
        text, position = text[:-1], text.index("[") + 1
    line, counted = 1, 0
    while (position := _skip_gap(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            row, position = DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise RowsError(error.lineno, f"This is not valid JSON: {error.msg}.") from error
        except RecursionError as error:
            raise RowsError(line, "This row's brackets are nested too deeply.") from error
        except ValueError as error:
            raise RowsError(line, str(error)) from error
        yield line, row


def object_cells(value: Any, fields: pa.Schema | pa.StructType) -> list[Any]:
    """An object's values in the order of the fields. An absent key is a null."""
    if not isinstance(value, dict):
        raise ValueError('Expected a JSON object, such as {"name": "value"}.')
    if list(value) == fields.names:
        return list(value.values())
    cells = dict(zip(positions_by_name(value, fields), value.values(), strict=True))
    return [cells.get(position) for position in range(len(fields))]


def _skip_gap(text: str, position: int) -> int:
    gap = _BETWEEN_ROWS.match(text, position)
    return gap.end() if gap else position
