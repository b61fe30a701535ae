"""Lines of delimited text as rows of cells."""

import csv
from collections.abc import Iterator
from typing import Any

from app.content.rows.records import RowsError

SEPARATORS = ",;\t|"


def delimited_rows(
    lines: list[str], start: int, separator: str, **dialect: Any
) -> Iterator[tuple[int, list[str]]]:
    """Each row from `lines[start]` on, with the number of its first line."""
    reader = csv.reader(lines[start:], delimiter=separator, **{"strict": True, **dialect})
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise RowsError(line, f"This row is not valid CSV ({error}). Check its quotes.") from error
