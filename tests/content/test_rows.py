from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

SALES = {"zip": "string", "amount": "decimal(10,2)", "day": "date"}
CLEAN = "zip,amount,day\n01234,1120.50,2025-03-01\n90210,,2025-03-18\n"
ROWS = [
    {"zip": "01234", "amount": Decimal("1120.50"), "day": date(2025, 3, 1)},
    {"zip": "90210", "amount": None, "day": date(2025, 3, 18)},
]
FIRST_JSON = '{"zip": "01234", "amount": 1120.5, "day": "2025-03-01"}'
SECOND_JSON = '{"day": "2025-03-18", "zip": "90210"}'


def declare(draft, content, columns=SALES, options="", name="rows.csv"):
    listed = ", ".join(f'{{ name = "{key}", type = "{ddl}" }}' for key, ddl in columns.items())
    source = ", ".join(filter(None, [f'file = "{name}"', options]))
    draft.write("datasets/sales.toml", f"rows = {{ {source} }}\ncolumns = [{listed}]\n")
    draft.write(f"datasets/{name}", content)


def rows(draft):
    return draft.load().playground.rows["sales"].to_pylist()


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, ""),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
        (CLEAN.replace(",", "\t"), ""),
        ("zip;amount;day\n01234;1.120,50;01.03.2025\n90210;;18.03.2025\n", ""),
        ("Sales by zip, March\n\nZIP,Amount, Day\n" + CLEAN.partition("\n")[2] + ",,\n\n", ""),
        ('day,zip,amount,\n1 Mar 2025,01234,"1,120.50",\n"March 18, 2025",90210,,\n', ""),
        (
            CLEAN.replace("2025-03-01", "3/1/25").replace("2025-03-18", "3/18/25"),
            'date_format = "%m/%d/%y"',
        ),
        (CLEAN.replace(",,", ",N/A,"), 'null_values = ["N/A"]'),
        (CLEAN.replace(",", ", ").replace("\n", " \n "), 'spaces = "trim"'),
        (("Café\n" + CLEAN).encode("cp1252"), 'encoding = "cp1252"'),
    ],
)
def test_csv_as_people_save_it(draft, content, options):
    declare(draft, content, options=options)
    assert rows(draft) == ROWS


@pytest.mark.parametrize(
    "content", [f"{FIRST_JSON}\n\n{SECOND_JSON}\n", f"[\n  {FIRST_JSON},\n  {SECOND_JSON}\n]\n"]
)
def test_json_lines_or_an_array(draft, content):
    declare(draft, content, name="rows.json")
    assert rows(draft) == ROWS


def test_nested_values(draft):
    columns = {"a": "array<struct<n:int,at:timestamp>>", "m": "map<int,string>"}
    line = '{"a": [{"n": 1, "at": "2025-03-01T14:00:00+02:00"}, null], "m": {"7": ""}}'
    declare(draft, line, columns, name="rows.jsonl")
    noon = datetime(2025, 3, 1, 12, tzinfo=UTC)
    assert rows(draft) == [{"a": [{"n": 1, "at": noon}, None], "m": [(7, "")]}]


@pytest.mark.parametrize(
    ("other", "options", "first"),
    [("2,5", "", 1.234), ("2.5", "", 1234.0), ("2", 'decimal_mark = ","', 1.234)],
)
def test_an_ambiguous_number_follows_the_rest_of_its_file(draft, other, options, first):
    declare(draft, f"id;x\n1;1,234\n2;{other}\n", {"id": "int", "x": "double"}, options)
    assert rows(draft)[0]["x"] == first


@pytest.mark.parametrize(
    ("ddl", "cell", "words"),
    [
        ("double", "1.234", "could be 1.234 or 1234. Set `decimal_mark`"),
        ("double", "$5", "is not a number"),
        ("float", "1e39", "too large"),
        ("int", "007", "leading zeros"),
        ("int", "2.5", "not a whole number"),
        ("tinyint", "128", "too large"),
        ("bigint", "1.23457E+15", "digits may have been lost"),
        ("decimal(4,2)", "0.125", "more than 2 decimal places"),
        ("decimal(4,2)", "100", "too large"),
        ("date", "01/02/2025", "day or the month first"),
        ("date", "2025-02-30", "is not a date"),
        ("date", "2025-02-03 10:00", "has a time of day"),
        ("timestamp_ntz", "2025-02-03T10:00Z", "has a time zone"),
        ("boolean", "maybe", "neither true nor false"),
        ("string", "NULL", "text or a missing value"),
        ("string", " north", "has spaces around it"),
        ("array<int>", "1 2", "is not JSON"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_line(draft, ddl, cell, words):
    declare(draft, f"id;x\n\n1;{cell}\n", {"id": "int", "x": ddl})
    [problem] = draft.problems()
    assert problem.startswith(f'datasets/rows.csv:3: Column `x`: "{cell}"')
    assert words in problem


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        (
            "rows.csv",
            CLEAN.replace("1120.50", "1120,50"),
            "2: The header has 3 cells, but this row has 4",
        ),
        ("rows.csv", CLEAN.replace("amount", "amont"), "1: `amont` is not a declared column. Did"),
        ("rows.csv", "zip,day\n", "1: The header lacks `amount`."),
        ("rows.csv", CLEAN.partition("\n")[2], "1: No header row names the columns"),
        ("rows.csv", CLEAN + '"1,2,3\n', "4: This row is not valid CSV"),
        ("rows.csv", (CLEAN + "é,,\n").encode("cp1252"), "4: This is not utf-8 text."),
        ("rows.csv", "zip;amount;day\na;1,5;\nb;2.5;\n", '3: Column `amount`: "2.5" does not use'),
        ("rows.jsonl", FIRST_JSON + '\n{"zip": 1234}', "2: Column `zip`: 1234 should be text"),
        ("rows.jsonl", FIRST_JSON + '\n{"zip": "a", "zip": "b"}', "2: A key appears twice"),
        ("rows.jsonl", FIRST_JSON + "\n{zip}", "2: This is not valid JSON"),
        pytest.param("rows.jsonl", "[" * 99_000, "1: This row's brackets are nested", id="deep"),
        ("rows.jsonl", "", "1: This file is empty."),
    ],
)
def test_a_broken_file_is_refused_with_its_line(draft, name, content, problem):
    declare(draft, content, name=name)
    [found] = draft.problems()
    assert found.startswith(f"datasets/{name}:{problem}")
