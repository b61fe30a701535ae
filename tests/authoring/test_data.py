"""From a file that nobody has described to an exercise's cases."""

import json
import tomllib
from datetime import date
from decimal import Decimal

import jsonschema
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from app.authoring import starts
from app.authoring.inference import infer, reading_options
from app.authoring.json_schemas import schema_files
from app.authoring.refusal import NotPossible
from app.content.problems import CourseError
from app.resources import BUNDLE_ROOT

CLEAN = "zip,amount,day\n01234,1120.50,2025-03-01\n90210,,2025-03-18\n"
ROWS = [
    {"zip": "01234", "amount": Decimal("1120.50"), "day": date(2025, 3, 1)},
    {"zip": "90210", "amount": None, "day": date(2025, 3, 18)},
]


@pytest.fixture
def read(tmp_path):
    def read(text, name="rows.csv", types=None, **options):
        (tmp_path / name).write_text(text)
        return infer(tmp_path / name, reading_options(**options), types or {})

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffSales, March\n\nZIP;Amount;Day\n01234;1.120,50;01.03.2025\n;;\n90210;;18.03.2025\n",
        'Sales,,\nzip,amount,day\n01234,"1,120.50",3/1/2025\n90210,,3/18/2025\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_table(read, text):
    data = read(text)
    assert (data.problems, data.rows.to_pylist()) == ((), ROWS)


@pytest.mark.parametrize(
    ("cell", "option", "value", "meant"),
    [
        ("01/02/2025", "date_format", "%d/%m/%Y", date(2025, 2, 1)),
        ("1.234", "decimal_mark", ",", 1234),
        ("N/A", "null_values", ["N/A"], None),
    ],
)
def test_a_doubtful_value_is_asked_about(read, cell, option, value, meant):
    text = f"id;x\n1;{cell}\n"
    assert option in read(text).problems[0].message
    assert read(text, **{option: value}).rows["x"].to_pylist() == [meant]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (
            "item,size,price\na,S,1\nb,M,2\nTotal,,3\n",
            "rows.csv:4: This last row looks like a total.",
        ),
        ("item,price\n,$\na,1\nb,2\n", 'rows.csv:2: Column `price`: "$" is not a number.'),
    ],
)
def test_a_row_that_is_not_data_is_named(read, text, problem):
    try:
        problems = read(text).problems
    except CourseError as error:
        problems = error.problems
    assert str(problems[0]).startswith(problem)


def test_json_keeps_its_nesting_and_its_quoted_numbers(read):
    data = read('{"id": "7", "tags": [1]}\n{"id": "8", "at": {"km": 1.23456}}', "rows.jsonl")
    assert [column.type for column in data.columns] == [
        "string",
        "array<int>",
        "struct<`km`: double>",
    ]
    assert data.rows["at"].to_pylist() == [None, {"km": 1.23456}]


def test_a_type_can_be_overruled(read):
    assert read("a,b\n1,2\n", types={"a": "string"}).rows.to_pylist() == [{"a": "1", "b": 2}]
    with pytest.raises(NotPossible, match="no column `c`"):
        read("a,b\n1,2\n", types={"c": "string"})


def test_the_cases_are_cut_from_the_real_rows(started, tmp_path):
    sizes = [None if number == 1234 else number / 8 for number in range(5000)]
    kinds = ["rare" if number == 77 else "ab"[number % 2] for number in range(5000)]
    whole = pa.table({"id": range(5000), "kind": kinds, "size": sizes})
    pq.write_table(whole, tmp_path / "real.parquet")
    data = infer(tmp_path / "real.parquet", reading_options(), {})
    starts.write_new(started.root, starts.exercise_files("real", "write", "things", data))
    exercise = started.load().exercises["real"]
    sample = exercise.visible_case.rows["things"]
    edges, empty, everything = (case.rows["things"] for case in exercise.hidden_cases)
    assert len(sample) == 12
    assert sample.equals(whole.take(sample["id"]))
    assert edges["id"].to_pylist() == [0, 77, 1234, 4999]
    assert len(empty) == 0
    assert everything.equals(whole)


def test_the_json_schemas_take_our_files_and_refuse_a_misspelling():
    patterns = ("course.toml", "datasets/*.toml", "exercises/*/exercise.toml")
    for pattern, schema in zip(patterns, schema_files().values(), strict=True):
        validator = jsonschema.Draft202012Validator(json.loads(schema))
        documents = [tomllib.loads(path.read_text()) for path in BUNDLE_ROOT.glob(pattern)]
        for document in documents:
            validator.validate(document)
        assert not validator.is_valid(documents[0] | {"titel": "x"})
