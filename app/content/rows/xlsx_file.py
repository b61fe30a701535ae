"""One sheet of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any

import pyarrow as pa

from app.content.rows.grid import HEADER_WITHIN_LINES, is_blank, likely_header, under_header
from app.content.rows.records import MOST_UNPACKED_MB, Record, RowsError, plain_name

_EXCEL_DIGITS = 15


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
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MOST_UNPACKED_MB * 2**20:
            raise RowsError(1, f"This workbook unpacks to more than {MOST_UNPACKED_MB} MB.")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                _sheet(load_workbook(io.BytesIO(data), read_only=True, data_only=saved), name)
                for saved in (True, False)
            )
            return [
                (line, list(map(_value, cells, written)))
                for line, (cells, written) in enumerate(zip(values, formulas, strict=True), 1)
            ]
    except RowsError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes
        raise RowsError(1, f"This is not an .xlsx workbook that can be read: {error}.") from error


def _sheet(workbook: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some programs state them wrongly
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
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if abs(value) >= 10**_EXCEL_DIGITS:
        raise RowsError(
            cell.row,
            f"{cell.coordinate} has more digits than a spreadsheet keeps. Store it as text.",
        )
    if re.fullmatch("00+", cell.number_format) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format))  # an id, shown with its zeros
    return Decimal(f"{value:.{_EXCEL_DIGITS}g}")
