"""Tables as text, with values spelt as Spark's `show` spells them."""

import json
import math
from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from app.grading.arrow_types import (
    is_list,
    is_variant,
    is_year_month,
    readable,
    type_name,
    variant_json,
)
from app.grading.report import ColumnView, TableView

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def table_view(table: pa.Table, max_rows: int) -> TableView:
    shown = table.slice(0, min(max_rows, table.num_rows))
    columns = [_texts(readable(column), column.type, str) for column in shown.columns]
    return TableView(
        columns=tuple(ColumnView(name=f.name, type=type_name(f.type)) for f in table.schema),
        rows=tuple(zip(*columns, strict=True)) if columns else ((),) * shown.num_rows,
        total_rows=table.num_rows,
    )


def quoted_value(column: pa.ChunkedArray, row: int) -> str:
    """One value for use in a sentence, where text, null and spaces must be told apart."""
    text = _texts(readable(column.slice(row, 1)), column.type, _quoted)[0]
    return "null" if text is None else text


def _quoted(text: str) -> str:
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1]
        for character in json.dumps(text, ensure_ascii=False)
    )


def _texts(array: pa.Array, kind: pa.DataType, text: Callable[[str], str]) -> list[str | None]:
    if pa.types.is_dictionary(kind):
        return _texts(array, kind.value_type, text)
    if pa.types.is_nested(kind) and not is_variant(kind):
        valid = array.is_valid().to_pylist()
        nested = _nested(array, kind, text)
        return [value if present else None for value, present in zip(nested, valid, strict=True)]
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        # As numbers, because Spark's years go beyond Python's.
        array = array.view(pa.int32() if kind.bit_width == 32 else pa.int64())
    spell = text if type_name(kind) == "string" else _speller(kind)
    return [None if value is None else spell(value) for value in array.to_pylist()]


def _nested(array: pa.Array, kind: pa.DataType, text: Callable[[str], str]) -> list[str]:
    def inner(values: pa.Array, value_kind: pa.DataType) -> list[str]:
        return ["NULL" if item is None else item for item in _texts(values, value_kind, text)]

    if pa.types.is_struct(kind):
        fields = [
            inner(*pair) for pair in zip(array.flatten(), (f.type for f in kind), strict=True)
        ]
        return [f"{{{', '.join(field[row] for field in fields)}}}" for row in range(len(array))]
    if is_list(kind):
        items, (opening, closing) = inner(array.flatten(), kind.value_type), "[]"
    else:
        array = array.cast(pa.list_(array.type.field(0)))
        keys, values = array.flatten().flatten()
        pairs = zip(inner(keys, kind.key_type), inner(values, kind.item_type), strict=True)
        items, (opening, closing) = [f"{key} -> {value}" for key, value in pairs], "{}"
    bounds = accumulate(array.value_lengths().fill_null(0).to_pylist(), initial=0)
    return [opening + ", ".join(items[start:end]) + closing for start, end in pairwise(bounds)]


def _speller(kind: pa.DataType) -> Callable[[Any], str]:
    if pa.types.is_boolean(kind):
        return lambda value: "true" if value else "false"
    if pa.types.is_floating(kind):
        return lambda value: _float(value, single=pa.types.is_float32(kind))
    if pa.types.is_decimal(kind):
        return lambda value: f"{value:f}"
    if type_name(kind) == "binary":
        return lambda value: f"[{value.hex(' ').upper()}]"
    if pa.types.is_date(kind):
        return lambda value: _date(value if kind.bit_width == 32 else value // 86_400_000)
    if pa.types.is_timestamp(kind):
        return lambda value: _timestamp(value, _PER_SECOND[kind.unit])
    if pa.types.is_time(kind):
        return lambda value: _clock(value, _PER_SECOND[kind.unit])
    if pa.types.is_duration(kind):
        return lambda value: _day_time_interval(value, _PER_SECOND[kind.unit])
    if is_year_month(kind):
        return _year_month_interval
    if pa.types.is_interval(kind):
        return _calendar_interval
    if is_variant(kind):
        return lambda value: variant_json(value["value"], value["metadata"])
    return str


def _float(value: float, *, single: bool) -> str:
    """As Java prints it: plain from 0.001 up to ten million, otherwise with an exponent."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    number = Decimal(str(np.float32(value)) if single else repr(value)).normalize()
    exponent = 0 if value == 0 or -3 <= number.adjusted() < 7 else number.adjusted()
    digits = f"{number.scaleb(-exponent):f}"
    return digits + ("" if "." in digits else ".0") + (f"E{exponent}" if exponent else "")


def _date(days: int) -> str:
    year, month, day = str(np.datetime64(days, "D")).rsplit("-", 2)
    sign = "-" if int(year) < 0 else "+" if int(year) > 9999 else ""
    return f"{sign}{abs(int(year)):04}-{month}-{day}"


def _timestamp(ticks: int, per_second: int) -> str:
    days, rest = divmod(ticks, 86_400 * per_second)
    return f"{_date(days)} {_clock(rest, per_second)}"


def _clock(ticks: int, per_second: int) -> str:
    seconds, fraction = divmod(ticks, per_second)
    whole = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return whole + _fraction(fraction, per_second)


def _fraction(ticks: int, per_second: int) -> str:
    return f".{ticks * (10**9 // per_second):09}".rstrip("0") if ticks else ""


def _day_time_interval(ticks: int, per_second: int) -> str:
    days, rest = divmod(abs(ticks), 86_400 * per_second)
    return f"INTERVAL '{'-' * (ticks < 0)}{days} {_clock(rest, per_second)}' DAY TO SECOND"


def _year_month_interval(months: int) -> str:
    return f"INTERVAL '{'-' * (months < 0)}{abs(months) // 12}-{abs(months) % 12}' YEAR TO MONTH"


def _calendar_interval(value: pa.MonthDayNano) -> str:
    years, months = divmod(Decimal(value.months), 12)
    minutes, seconds = divmod(Decimal(value.nanoseconds).scaleb(-9), 60)
    hours, minutes = divmod(minutes, 60)
    amounts = (years, months, Decimal(value.days), hours, minutes, seconds)
    units = ("years", "months", "days", "hours", "minutes", "seconds")
    parts = [f"{n.normalize():f} {unit}" for n, unit in zip(amounts, units, strict=True) if n]
    return " ".join(parts) or "0 seconds"
