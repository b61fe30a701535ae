"""A file as rows of text, whichever program saved it."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import chardet

from app.content.rows.delimited import SEPARATORS, delimited_rows
from app.content.rows.records import HEADER_WITHIN_LINES, RowsError
from app.content.rows.workbook import reading_workbook, shown_value, worksheets
from app.lms.files.headings import header_strength

MOST_FILE_MB = 10
MOST_ROWS = 50_000
MOST_COLUMNS = 2_000
_MOST_CELLS = 5_000_000
_MOST_UNPACKED_MB = 100

# A list of names is too little to tell code pages apart. Any one more, even Mac Roman or Shift-JIS,
# is now and then preferred for a Windows-1252 file.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Row = tuple[int, list[str]]  # its line, and its cells


class UnusableFile(Exception):
    """The message names the cause, and what to do."""


@dataclass(frozen=True, slots=True)
class Text:
    """How a delimited file was written."""

    lines: list[str]
    encoding: str
    separator: str


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: list[Row]  # without the blank ones
    text: Text | None = None  # None in a workbook


def read_sheets(data: bytes) -> list[Sheet]:
    """The content decides the format, since Blackboard names its text files `.xls`."""
    if len(data) > MOST_FILE_MB * 2**20:
        raise UnusableFile(f"This file is larger than {MOST_FILE_MB} MB.")
    try:
        if data.startswith(_OLD_EXCEL):
            return _other_workbook(data)
        if data.startswith(_ZIP):
            with reading_workbook(data, _MOST_UNPACKED_MB):
                return _other_workbook(data) if _is_open_document(data) else _excel(data)
        return [_delimited(data)]
    except RowsError as error:
        place = f"Line {error.line}: " if error.line > 1 else ""
        raise UnusableFile(f"{place}{error}") from error


def _is_open_document(data: bytes) -> bool:
    return "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def _excel(data: bytes) -> list[Sheet]:
    def rows(sheet: Any) -> Iterator[Row]:
        for line, cells in enumerate(sheet, 1):
            yield line, [_as_text(cell.value, cell.number_format) for cell in cells]

    return [
        Sheet(name, _filled(rows(sheet)))
        for name, sheet in worksheets(data).items()
        if sheet.sheet_state == "visible"
    ]


def _other_workbook(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    def rows(name: str) -> Iterator[Row]:
        values = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        for line, cells in enumerate(values, 1):
            yield line, [_as_text(cell, "") for cell in cells]

    try:
        workbook = load_workbook(io.BytesIO(data))
        shown = (x.name for x in workbook.sheets_metadata if x.visible == SheetVisibleEnum.Visible)
        return [Sheet(name, _filled(rows(name))) for name in shown]
    except CalamineError as error:
        raise RowsError(1, f"This workbook cannot be read ({error}). Save it as CSV.") from error


def _as_text(value: Any, number_format: str) -> str:
    return "" if value is None else str(shown_value(value, number_format))


def _delimited(data: bytes) -> Sheet:
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise UnusableFile(
            "This is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
            "Save the list as CSV UTF-8."
        )
    lines = io.StringIO(data.decode(encoding, "replace"), newline="").readlines()
    fits = {each: _fit(lines[:HEADER_WITHIN_LINES], each) for each in (*SEPARATORS, ":")}
    if fits[":"][0] < 2:
        del fits[":"]  # Moodle offers it, but without a header to show that, a colon is only text
    separator = max(fits, key=fits.__getitem__)
    # Spaces after a separator hide the quote that follows. Elsewhere they belong to the cell.
    spaced = any(re.search(rf'{re.escape(separator)} +"[^"\s{SEPARATORS}]', x) for x in lines)
    rows = list(delimited_rows(lines, 0, separator, strict=False, skipinitialspace=spaced))
    ends = [*(line - 1 for line, _ in rows[1:]), len(lines)]
    for (line, _), end in zip(rows, ends, strict=False):
        if end > line:  # an unclosed quote would swallow the rows below it
            _check_quotes(lines[line - 1 : end], line, separator, spaced)
    return Sheet("", _filled(rows), Text(lines, encoding.replace("ascii", "utf-8"), separator))


def _check_quotes(lines: list[str], line: int, separator: str, spaced: bool) -> None:
    try:
        list(delimited_rows(lines, 0, separator, skipinitialspace=spaced))
    except RowsError as error:
        raise RowsError(line, 'A double quote (") is opened here and never closed.') from error


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """The right separator shows the most headings or, failing that, splits the most lines."""
    try:
        rows = [next(csv.reader([line], delimiter=separator), []) for line in lines]
    except csv.Error:
        return 0, 0
    if rows and any(header_strength(row) == 1 == len(row) for row in rows[:1]):
        # A lone heading such as "Name": a separator that splits the names below it is wrong.
        return max(map(header_strength, rows)), -sum(len(row) > 1 for row in rows)
    return max(map(header_strength, rows), default=0), sum(len(row) > 1 for row in rows)


def _filled(rows: Iterable[Row]) -> list[Row]:
    kept: list[Row] = []
    count = 0
    for line, cells in rows:
        count += len(cells)
        if "".join(cells).strip():
            kept.append((line, cells))
        if len(kept) > MOST_ROWS or count > _MOST_CELLS or "".join(cells[MOST_COLUMNS:]):
            limits = f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {_MOST_CELLS:,} cells"
            raise RowsError(1, f"This file is too large. The limits are {limits}.")
    return kept
