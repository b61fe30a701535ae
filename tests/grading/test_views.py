import pyarrow as pa
import pytest

from app.grading.program import Program
from app.grading.views import table_view

EXPRESSIONS = [
    "1e7d",
    "9999999.5d",
    "0.001d",
    "0.00012d",
    "-0.0d",
    "cast(80.1 as float)",
    "double('nan')",
    "-double('inf')",
    "0.0000000001",
    "26.40",
    "1y",
    "true",
    "x'0aff'",
    "date'0001-01-01'",
    "date'+12345-01-01'",
    "timestamp_ntz'1969-12-31 23:59:59.5'",
    "interval '-1 02:03:04.5' day to second",
    "interval '-1-2' year to month",
    "array(interval '1-2' year to month, null)",
    "make_interval(1, 2, 0, 3, 4, 5, 6.5)",
    """parse_json('{"b": 1, "a": [1.5, null]}')""",
    "named_struct('a', null, 'b', array('x', null))",
    "map('a', 1, 'b', null)",
    "array()",
    "struct()",
]


def test_values_and_types_are_spelt_as_spark_spells_them(grader):
    query = "SELECT " + ", ".join(f"{text} AS c{place}" for place, text in enumerate(EXPRESSIONS))
    source = (
        f"result = spark.sql({query!r})\n"
        "print(*(kind for _, kind in result.dtypes), sep='|')\n"
        "result.show(truncate=False)\n"
    )
    report = grader.run(Program(source))
    assert report.verdict == "passed", report.error
    types, *shown = report.stdout.splitlines()
    assert [column.type for column in report.result.columns] == types.split("|")
    assert list(report.result.rows[0]) == [cell.strip() for cell in shown[3].split("|")[1:-1]]


def test_only_the_first_rows_are_shown_but_all_are_counted():
    view = table_view(pa.table({"n": [1, None, 3]}), max_rows=2)
    assert (view.rows, view.total_rows) == ((("1",), (None,)), 3)


def test_columns_may_share_a_name():
    view = table_view(pa.table([[1], ["a"]], names=["id", "id"]), max_rows=5)
    assert [(column.name, column.type) for column in view.columns] == [
        ("id", "bigint"),
        ("id", "string"),
    ]
    assert view.rows == (("1", "a"),)


def test_a_table_may_lack_rows_or_columns():
    schema = pa.schema([("tags", pa.map_(pa.string(), pa.list_(pa.int32())))])
    assert table_view(pa.Table.from_batches([], schema), max_rows=5).rows == ()
    assert table_view(pa.table({"n": [1, 2]}).select([]), max_rows=5).rows == ((), ())


@pytest.mark.parametrize(
    ("array", "texts"),
    [
        (pa.array([120_000], pa.timestamp("us", "+02:00")), ["1970-01-01 00:00:00.12"]),
        (pa.array([45_001_500_000_000], pa.time64("ns")), ["12:30:01.5"]),
        (pa.array([[0], [1, 2], None, []]).slice(1), ["[1, 2]", None, "[]"]),
        (pa.array([{"a": None}, None]), ["{NULL}", None]),
        (
            pa.array([{1: 1}, None, {2: 3}], pa.map_(pa.int8(), pa.int8())).slice(1),
            [None, "{2 -> 3}"],
        ),
        (pa.array(["a", None]).dictionary_encode(), ["a", None]),
    ],
)
def test_arrow_layouts(array, texts):
    assert [row[0] for row in table_view(pa.table({"x": array}), max_rows=5).rows] == texts
