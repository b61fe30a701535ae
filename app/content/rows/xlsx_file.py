"""One sheet of an Excel workbook."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from app.content.rows.grid import is_blank, likely_header, under_header
from app.content.rows.records import (
    HEADER_WITHIN_LINES,
    MOST_UNPACKED_MB,
    Record,
    RowsError,
    plain_name,
)
from app.content.rows.workbook import EXCEL_DIGITS, reading_workbook, shown_value, worksheets


def xlsx_records(data: bytes, schema: pa.Schema, sheet: str | None) -> Iterator[Record]:
    rows = _rows(data, sheet)
    wanted = set(map(plain_name, schema.names))
    named = [
        len(wanted.intersection(plain_name(str(cell)) for cell in cells))
        for _, cells in rows[:HEADER_WITHIN_LINES]
    ]
    if not any(named):
        raise RowsError(1, f"No header row names the columns: {', '.join(schema.names)}.")
    width = max(len(cells) for _, cells in rows)
    padded = ((line, cells + [None] * (width - len(cells))) for line, cells in rows)
    below = (row for row in padded if row[0] >= rows[named.index(max(named))][0])
    return under_header(below, schema)


def xlsx_headings(data: bytes, sheet: str | None) -> list[str]:
    return likely_header(cells for _, cells in _rows(data, sheet)[:HEADER_WITHIN_LINES])


def _rows(data: bytes, name: str | None) -> list[Record]:
    with reading_workbook(data, MOST_UNPACKED_MB):
        values, formulas = (
            _sheet(worksheets(data, saved_values=saved), name) for saved in (True, False)
        )
        return [
            (line, list(map(_value, cells, written)))
            for line, (cells, written) in enumerate(zip(values, formulas, strict=True), 1)
        ]


def _sheet(sheets: dict[str, Any], name: str | None) -> Any:
    if name is not None and name not in sheets:
        raise RowsError(1, f"There is no sheet `{name}`. There are: {', '.join(sheets)}.")
    if name is not None:
        return sheets[name]
    filled = [
        title
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible"
        and not all(map(is_blank, chain.from_iterable(sheet.values)))
    ]
    if len(filled) > 1:
        raise RowsError(1, f"Set `sheet` to the one that holds the rows: {', '.join(filled)}.")
    return sheets[(filled or list(sheets))[0]]


def _value(cell: Any, written: Any) -> Any:
    value = cell.value
    if value is None and written.data_type == "f" and cell.data_type != "str":
        raise RowsError(
            written.row,
            f"The formula in {written.coordinate} has no saved value. "
            "Open the workbook in a spreadsheet and save it again.",
        )
    if cell.data_type == "e" and value != "#N/A":  # that one can be listed in `null_values`
        raise RowsError(cell.row, f"{cell.coordinate} holds the error {value}.")
    if isinstance(value, int | float) and abs(value) >= 10**EXCEL_DIGITS:
        raise RowsError(
            cell.row,
            f"{cell.coordinate} has more digits than a spreadsheet keeps. Store it as text.",
        )
    return shown_value(value, cell.number_format)
