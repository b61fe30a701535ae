"""Reads a data file as a table with a declared schema."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from app.content.folder import CourseFolder
from app.content.rows.cells import is_number
from app.content.rows.columns import proven_mark, typed_column
from app.content.rows.csv_file import csv_headings, csv_records
from app.content.rows.json_file import json_headings, json_records
from app.content.rows.parquet_file import parquet_columns, parquet_table
from app.content.rows.records import Record, RowsError
from app.content.rows.xlsx_file import xlsx_headings, xlsx_records
from app.content.schemas import RowsSpec

FORMATS = {
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
_MOST_SHARED_TEXTS = 100_000


@dataclass(frozen=True, slots=True)
class Cells:
    lines: Sequence[int]  # of each row; in Parquet, its number
    columns: list[Any]  # each a list of cells, or an array that already has its type


class DataFile:
    """Its problems go to `folder`, and then what it returns is not to be used."""

    def __init__(self, folder: CourseFolder, path: Path, options: RowsSpec) -> None:
        self._report = partial(folder.report, path)
        self._options = options
        self.format = FORMATS[path.suffix.lower()]
        binary = self.format in ("parquet", "xlsx")
        self._content: Any = (
            folder.read_bytes(path) if binary else folder.read_text(path, options.encoding)
        )

    def found_schema(self) -> pa.Schema | None:
        """The columns that the file names. Only in Parquet do their types mean anything."""
        if self._content is None:
            return None
        try:
            if self.format == "parquet":
                return parquet_table(self._content).schema
            if self.format == "xlsx":
                names = xlsx_headings(self._content, self._options.sheet)
            else:
                names = (csv_headings if self.format == "csv" else json_headings)(self._content)
            if not names:
                raise RowsError(1, "This file names no columns.")
        except RowsError as error:
            self._report(error.line, str(error))
            return None
        return pa.schema((name, pa.string()) for name in names)

    def cells(self, schema: pa.Schema) -> Cells | None:
        if self._content is None:
            return None
        try:
            if self.format == "parquet":
                table = parquet_table(self._content)
                return Cells(range(1, table.num_rows + 1), parquet_columns(table, schema))
            if self.format == "xlsx":
                records = xlsx_records(self._content, schema, self._options.sheet)
            else:
                read = csv_records if self.format == "csv" else json_records
                records = read(self._content, schema)
            return _by_column(records, len(schema))
        except RowsError as error:
            self._report(error.line, str(error))
            return None

    def table(self, cells: Cells, schema: pa.Schema, options: RowsSpec) -> pa.Table:
        pairs = list(zip(schema, cells.columns, strict=True))
        if options.decimal_mark is None:
            numeric = (x for field, x in pairs if is_number(field.type) and isinstance(x, list))
            options = options.model_copy(update={"decimal_mark": proven_mark(numeric)})

        def typed(field: pa.Field, column: Any) -> Any:
            def report(index: int, message: str) -> None:
                self._report(cells.lines[index], f"Column `{field.name}`: {message}")

            if not isinstance(column, list):
                return column
            untyped = self.format in ("csv", "xlsx")
            return typed_column(column, field.type, options, report, untyped=untyped)

        return pa.Table.from_arrays([typed(*pair) for pair in pairs], schema=schema)


def read_rows(folder: CourseFolder, path: Path, schema: pa.Schema, options: RowsSpec) -> pa.Table:
    file = DataFile(folder, path, options)
    cells = file.cells(schema)
    return schema.empty_table() if cells is None else file.table(cells, schema, options)


def _by_column(records: Iterable[Record], width: int) -> Cells:
    lines: list[int] = []
    columns: list[list[Any]] = [[] for _ in range(width)]
    # Most cells repeat, and one copy of each text saves most of the memory.
    shared: dict[str, str] = {}
    for line, cells in records:
        lines.append(line)
        if len(shared) > _MOST_SHARED_TEXTS:
            shared.clear()
        for column, cell in zip(columns, cells, strict=True):
            column.append(shared.setdefault(cell, cell) if type(cell) is str else cell)
    return Cells(lines, columns)
