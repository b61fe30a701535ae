"""Delimited text. The declared column names show where the header is and what separates cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from app.content.rows.delimited import SEPARATORS, delimited_rows
from app.content.rows.grid import likely_header, under_header
from app.content.rows.records import HEADER_WITHIN_LINES, Record, RowsError, plain_name


def csv_records(text: str, schema: pa.Schema) -> Iterator[Record]:
    lines = io.StringIO(text).readlines()
    start, separator = _find_header(lines, schema)
    advice = (
        f"Every row needs a cell for each column, and a value that holds {separator!r} "
        "needs double quotes around it."
    )
    return under_header(delimited_rows(lines, start, separator), schema, advice)


def csv_headings(text: str) -> list[str]:
    """For a file whose columns nobody has declared yet."""
    lines = list(islice(io.StringIO(text), HEADER_WITHIN_LINES))

    def split_by(separator: str) -> tuple[tuple[int, int], list[str]]:
        rows = list(csv.reader(lines, delimiter=separator))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        return (count, width), likely_header(row for row in rows if len(row) == width)

    try:
        # The right separator gives the most rows of one width, the header among them.
        return max(map(split_by, SEPARATORS), key=lambda split: split[0])[1]
    except csv.Error as error:
        raise RowsError(1, f"This is not valid CSV ({error}).") from error


def _find_header(lines: list[str], schema: pa.Schema) -> tuple[int, str]:
    wanted = {plain_name(name) for name in schema.names}
    best, found = 0, (0, ",")
    for index, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        for separator in SEPARATORS:
            named = len(wanted.intersection(map(plain_name, line.split(separator))))
            if named > best:
                best, found = named, (index, separator)
    if not best:
        raise RowsError(1, f"No header row names the columns: {', '.join(schema.names)}.")
    return found
