"""Delimited text. The declared column names show where the header is and what separates cells."""

import csv
import io
from collections.abc import Iterator

import pyarrow as pa

from app.content.rows.records import Record, RowsError, plain_name, positions_by_name

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 30


def csv_records(text: str, schema: pa.Schema) -> Iterator[Record]:
    lines = io.StringIO(text).readlines()
    start, separator = _find_header(lines, schema)
    rows = _rows(lines, start, separator)
    header_line, header = next(rows)
    places = _places(header, schema, header_line)
    unnamed = [place for place in range(len(header)) if place not in places]
    for line, cells in rows:
        if cells == header or not "".join(cells).strip():
            continue
        if len(cells) <= max(places) or "".join(cells[len(header) :]).strip():
            raise RowsError(
                line,
                f"The header has {len(header)} cells, but this row has {len(cells)}. "
                f"Every row needs a cell for each column, and a value that holds {separator!r} "
                "needs double quotes around it.",
            )
        if any(cells[place].strip() for place in unnamed if place < len(cells)):
            raise RowsError(line, "This row has a value in a column with no heading.")
        yield line, [cells[place] or None for place in places]


def _find_header(lines: list[str], schema: pa.Schema) -> tuple[int, str]:
    wanted = {plain_name(name) for name in schema.names}
    best, found = 0, (0, ",")
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in _SEPARATORS:
            named = len(wanted.intersection(map(plain_name, line.split(separator))))
            if named > best:
                best, found = named, (index, separator)
    if not best:
        raise RowsError(1, f"No header row names the columns: {', '.join(schema.names)}.")
    return found


def _rows(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=separator, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise RowsError(line, f"This row is not valid CSV ({error}). Check its quotes.") from error


def _places(header: list[str], schema: pa.Schema, line: int) -> list[int]:
    """Where each declared column stands in a row."""
    named = [place for place, name in enumerate(header) if name.strip()]
    try:
        positions = positions_by_name((header[place] for place in named), schema)
    except ValueError as error:
        raise RowsError(line, str(error)) from error
    places = dict(zip(positions, named, strict=True))
    if absent := [name for position, name in enumerate(schema.names) if position not in places]:
        raise RowsError(line, f"The header lacks {', '.join(f'`{name}`' for name in absent)}.")
    return [places[position] for position in range(len(schema))]
