"""Turns one cell into a value of its column's type, or says why it is not one."""

import json
import math
from datetime import UTC, date, datetime, time
from decimal import Context, Decimal
from typing import Any

import pyarrow as pa

from app.content.rows.dates import parse_moment
from app.content.rows.json_file import DECODER, object_cells
from app.content.rows.numbers import parse_number
from app.content.schemas import RowsSpec

_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0"), False
)
USUAL_NULLS = {"null", "n/a", "#n/a", "na", "nan", "none", "\\n", "-"}
_LARGEST_FLOAT32 = 3.4028234663852886e38
_EXACT = Context(prec=2000)


class CellError(ValueError):
    pass


def is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def convert(cell: Any, kind: pa.DataType, options: RowsSpec) -> Any:
    if isinstance(cell, str):
        blank = not cell.strip() and not pa.types.is_string(kind)
        if blank or cell.strip() in (options.null_values or ()):
            return None
    if cell is None:
        return None
    try:
        return (_nested if pa.types.is_nested(kind) else _simple)(cell, kind, options)
    except CellError:
        raise
    except ValueError as error:
        shown = (
            cell if isinstance(cell, Decimal) else json.dumps(cell, ensure_ascii=False, default=str)
        )
        raise CellError(f"{shown} {error}") from error


def check_untyped_text(cell: str, options: RowsSpec) -> None:
    """CSV cannot tell text from padding or from a word for null, so the author must."""
    if options.spaces is None and cell != cell.strip():
        raise CellError(f'"{cell}" has spaces around it. Set `spaces` to "keep" or "trim".')
    if options.null_values is None and cell.strip().lower() in USUAL_NULLS:
        raise CellError(
            f'"{cell}" could be text or a missing value. '
            "List it in `null_values`, or set `null_values = []` to keep it as text."
        )


def _simple(cell: Any, kind: pa.DataType, options: RowsSpec) -> Any:
    if is_number(kind):
        return _number(cell, kind, options)
    if pa.types.is_boolean(kind):
        if (truth := _BOOLEANS.get(str(cell).strip().lower())) is None:
            raise ValueError("is neither true nor false.")
        return truth
    if not isinstance(cell, str):
        raise ValueError("should be text, in double quotes.")
    if pa.types.is_date(kind):
        return _date(cell, options)
    if pa.types.is_timestamp(kind):
        return _timestamp(cell, kind, options)
    text = cell.strip() if options.spaces == "trim" else cell
    encoded = text.encode()  # refuses half of a surrogate pair, which JSON can spell
    return encoded if pa.types.is_binary(kind) else text


def _number(cell: Any, kind: pa.DataType, options: RowsSpec) -> int | float | Decimal:
    if isinstance(cell, bool) or not isinstance(cell, str | int | Decimal):
        raise ValueError("is not a number.")
    number = parse_number(cell, options.decimal_mark) if isinstance(cell, str) else Decimal(cell)
    if pa.types.is_floating(kind):
        value = float(number)
        narrowed = pa.types.is_float32(kind) and abs(value) > _LARGEST_FLOAT32
        if number.is_finite() and (math.isinf(value) or narrowed):
            raise ValueError("is too large for its type.")
        return value
    if not number.is_finite():
        raise ValueError(
            "fits only a float or a double. If it means null, list it in `null_values`."
        )
    if pa.types.is_integer(kind):
        return _integer(cell, number, kind)
    if number.copy_abs() >= 10 ** (kind.precision - kind.scale):
        raise ValueError(f"is too large for decimal({kind.precision},{kind.scale}).")
    rounded = _EXACT.quantize(number, Decimal(1).scaleb(-kind.scale))
    if rounded != number:
        raise ValueError(f"has more than {kind.scale} decimal places.")
    return rounded


def _integer(cell: Any, number: Decimal, kind: pa.DataType) -> int:
    bound = 2 ** (kind.bit_width - 1)
    if not -bound <= number < bound:
        raise ValueError(f"is too large for a {kind.bit_width}-bit integer.")
    if number != int(number):
        raise ValueError("is not a whole number.")
    if isinstance(cell, str) and "e" in cell.lower():
        raise ValueError(
            "is how a spreadsheet shortens a long number, so digits may have been lost."
        )
    if isinstance(cell, str) and cell.strip().isdecimal() and cell.strip() != str(int(number)):
        raise ValueError(
            "would lose its leading zeros. Declare the column as string, or remove them."
        )
    return int(number)


def _date(cell: str, options: RowsSpec) -> date:
    moment = parse_moment(cell, options.date_format, "date_format")
    if moment.time() != time():
        raise ValueError("has a time of day. Declare the column as timestamp.")
    return moment.date()


def _timestamp(cell: str, kind: pa.DataType, options: RowsSpec) -> datetime:
    moment = parse_moment(cell, options.timestamp_format, "timestamp_format")
    if kind.tz is None and moment.tzinfo:
        raise ValueError("has a time zone, which timestamp_ntz cannot keep.")
    return moment.replace(tzinfo=UTC) if kind.tz and not moment.tzinfo else moment


def _nested(cell: Any, kind: pa.DataType, options: RowsSpec) -> Any:
    if isinstance(cell, str):
        try:
            cell = DECODER.decode(cell)
        except (ValueError, RecursionError):
            raise ValueError("is not JSON, which is how a nested value is written.") from None
    if pa.types.is_list(kind):
        if not isinstance(cell, list):
            raise ValueError("is not a JSON array.")
        return [convert(item, kind.value_type, options) for item in cell]
    if not isinstance(cell, dict):
        raise ValueError("is not a JSON object.")
    if pa.types.is_map(kind):
        keys = [convert(key, kind.key_type, options) for key in cell]
        if None in keys:
            raise ValueError("has a null key.")
        items = (convert(item, kind.item_type, options) for item in cell.values())
        return list(zip(keys, items, strict=True))
    try:
        members = object_cells(cell, kind)
    except ValueError as error:
        raise CellError(str(error)) from error
    return tuple(
        convert(item, field.type, options) for item, field in zip(members, kind, strict=True)
    )
