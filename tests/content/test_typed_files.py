"""Parquet files and workbooks."""

import io
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.content.test_rows import ROWS, declare, rows

HEADER = ["Zip", "Amount", "Day"]
FIRST = ["01234", 1120.5, date(2025, 3, 1)]
SECOND = [90210, None, "18.03.2025"]
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}


def workbook(*sheets, formats=None):
    book, sink = openpyxl.Workbook(), io.BytesIO()
    for number, lines in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}")
        for line in lines:
            sheet.append(line)
        for cell, pattern in (formats or {}).items():
            sheet[cell].number_format = pattern
    book.save(sink)
    return sink.getvalue()


def parquet(**changed):
    sink = io.BytesIO()
    columns = {name: values for name, values in (COLUMNS | changed).items() if values is not None}
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.xlsx", workbook([["Sales"], [], HEADER, FIRST, [], SECOND]), ""),
        ("a.xlsx", workbook([HEADER, [1234, *FIRST[1:]], SECOND], formats={"A2": "00000"}), ""),
        ("a.xlsx", workbook([["Notes"]], [HEADER, FIRST, SECOND]), 'sheet = "s1"'),
        ("a.parquet", parquet(), ""),
        (
            "a.parquet",
            parquet(amount=[1120.5, None], day=[datetime(2025, 3, 1), datetime(2025, 3, 18)]),
            "",
        ),
        (
            "a.parquet",
            parquet(zip=pa.array(COLUMNS["zip"]).dictionary_encode(), __index_level_0__=[4, 9]),
            "",
        ),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_it_gives_the_same_table_as_a_clean_csv(draft, name, content, options):
    declare(draft, content, options=options, name=name)
    assert rows(draft) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.xlsx", workbook([HEADER, FIRST], [HEADER]), "1: Set `sheet`"),
        ("a.xlsx", workbook([HEADER, ["1", "=1+1", None]]), "2: The formula in B2 has no saved"),
        ("a.xlsx", workbook([HEADER, ["#DIV/0!", 1, None]]), "2: A2 holds the error #DIV/0!"),
        ("a.xlsx", workbook([HEADER, [4e15, 1, None]]), "2: A2 has more digits"),
        ("a.xlsx", b"zip,amount,day", "1: This is not an .xlsx workbook"),
        ("a.parquet", parquet(amount=[1.0, 1.005]), "2: Column `amount`: 1.005 has more than 2"),
        ("a.parquet", parquet(day=None), "1: The file lacks `day`."),
        ("a.parquet", parquet()[:-9], "1: This is not a Parquet file"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_what_cannot_be_read_rightly_is_named(draft, name, content, problem):
    declare(draft, content, name=name)
    [found] = draft.problems()
    assert found.startswith(f"datasets/{name}:{problem}")
