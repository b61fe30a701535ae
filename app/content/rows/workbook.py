"""Opens an Excel workbook, and reads its cells as its author saw them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from app.content.rows.records import RowsError

EXCEL_DIGITS = 15


@contextmanager
def reading_workbook(data: bytes, most_unpacked_mb: int) -> Iterator[None]:
    """Whatever a damaged file causes inside this block becomes a `RowsError`."""
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > most_unpacked_mb * 2**20:
            raise RowsError(1, f"This workbook unpacks to more than {most_unpacked_mb} MB.")
        with warnings.catch_warnings(action="ignore"):
            yield
    except RowsError:
        raise
    except Exception as error:
        raise RowsError(1, f"This is not an .xlsx workbook that can be read: {error}.") from error


def worksheets(data: bytes, *, saved_values: bool = True) -> dict[str, Any]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=saved_values)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return {sheet.title: sheet for sheet in workbook.worksheets}


def shown_value(value: Any, number_format: str) -> Any:
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if re.fullmatch("00+", number_format) and value == int(value):
        return str(int(value)).zfill(len(number_format))  # an id, shown with its zeros
    return Decimal(f"{value:.{EXCEL_DIGITS}g}")
