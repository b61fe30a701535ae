"""Parquet, whose columns already have types."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from app.content.rows.records import MOST_UNPACKED_MB, RowsError, positions_by_name

_MOST_CELLS = 50_000_000
_FAMILIES = (
    pa.types.is_integer,
    pa.types.is_decimal,
    lambda kind: kind in (pa.string(), pa.large_string(), pa.string_view()),
    lambda kind: kind in (pa.binary(), pa.large_binary()),
    lambda kind: pa.types.is_timestamp(kind) and kind.tz is None,
    lambda kind: pa.types.is_timestamp(kind) and kind.tz is not None,
)


def parquet_table(data: bytes) -> pa.Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        size = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
        if size > MOST_UNPACKED_MB * 2**20 or about.num_rows * about.num_columns > _MOST_CELLS:
            raise RowsError(
                1, f"This holds more than {MOST_UNPACKED_MB} MB or {_MOST_CELLS:,} cells."
            )
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise RowsError(1, f"This is not a Parquet file that can be read: {error}") from error
    # pandas saves its row numbers as a column.
    return table.drop_columns([x for x in table.column_names if x.startswith("__index_level_")])


def parquet_columns(table: pa.Table, schema: pa.Schema) -> list[Any]:
    """In the schema's order: an array where the type fits, and otherwise cells to convert."""
    try:
        columns = dict(
            zip(positions_by_name(table.column_names, schema), table.columns, strict=True)
        )
    except ValueError as error:
        raise RowsError(1, str(error)) from error
    if absent := [f"`{name}`" for place, name in enumerate(schema.names) if place not in columns]:
        raise RowsError(1, f"The file lacks {', '.join(absent)}.")
    return [_fitted(columns[place], field.type) for place, field in enumerate(schema)]


def _fitted(column: pa.ChunkedArray, kind: pa.DataType) -> Any:
    if column.type == kind or any(family(column.type) and family(kind) for family in _FAMILIES):
        with suppress(pa.ArrowInvalid):  # converting the cells will name the row
            return column.cast(kind)
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        try:
            column = column.cast(pa.timestamp("us", column.type.tz))
        except pa.ArrowInvalid as error:
            raise RowsError(1, "A timestamp has nanoseconds, which Spark cannot keep.") from error
    return list(map(_as_json_would_hold, column.to_pylist(maps_as_pydicts="lossy")))


def _as_json_would_hold(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_json_would_hold, value))
    if isinstance(value, dict):
        return {str(key): _as_json_would_hold(item) for key, item in value.items()}
    if isinstance(value, float):
        return Decimal(repr(value))
    return value.isoformat() if isinstance(value, date) else value
