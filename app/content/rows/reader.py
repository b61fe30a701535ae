"""Reads a data file as a table with a declared schema."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from app.content.folder import CourseFolder
from app.content.rows.cells import CellError, check_untyped_text, convert, is_number
from app.content.rows.csv_file import csv_records
from app.content.rows.json_file import json_records
from app.content.rows.numbers import readings
from app.content.rows.records import Record, RowsError
from app.content.schemas import RowsSpec

READERS = {
    ".csv": csv_records,
    ".tsv": csv_records,
    ".txt": csv_records,
    ".json": json_records,
    ".jsonl": json_records,
    ".ndjson": json_records,
}
# A wrong setting spoils every row; a few examples say as much as thousands.
_PROBLEMS_PER_COLUMN = 3


def read_rows(folder: CourseFolder, path: Path, schema: pa.Schema, options: RowsSpec) -> pa.Table:
    """Problems go to `folder`, and then the table is not to be used."""
    text = folder.read_text(path, options.encoding)
    if text is None:
        return schema.empty_table()
    reader = READERS[path.suffix.lower()]
    try:
        records = list(reader(text, schema))
    except RowsError as error:
        folder.report(path, error.line, str(error))
        return schema.empty_table()
    if options.decimal_mark is None:
        options = options.model_copy(update={"decimal_mark": _proven_mark(records, schema)})

    columns = []
    for position, field in enumerate(schema):
        kind = field.type
        untyped_text = reader is csv_records and pa.types.is_string(kind)
        values: list[Any] = []
        failures = 0
        for line, cells in records:
            try:
                if untyped_text and cells[position]:
                    check_untyped_text(cells[position], options)
                values.append(convert(cells[position], kind, options))
            except CellError as error:
                folder.report(path, line, f"Column `{field.name}`: {error}")
                if (failures := failures + 1) == _PROBLEMS_PER_COLUMN:
                    break
        columns.append(pa.nulls(len(records), kind) if failures else pa.array(values, kind))
    return pa.Table.from_arrays(columns, schema=schema)


def _proven_mark(records: list[Record], schema: pa.Schema) -> str | None:
    """The decimal mark of the first number that can be read in only one way."""
    numeric = [position for position, field in enumerate(schema) if is_number(field.type)]
    for _, cells in records:
        for position in numeric:
            if isinstance(cell := cells[position], str) and len(found := readings(cell)) == 1:
                return "." if "." in found else ","
    return None
