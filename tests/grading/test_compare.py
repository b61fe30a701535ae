from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal as D

import pyarrow as pa
import pytest
from pyspark.sql.types import VariantVal

from app.content.ddl import parse_type
from app.content.models import Comparison, OrderKey
from app.grading.compare import compare_tables

NAN, INF = float("nan"), float("inf")
NOISY = 0.1 + 0.2
NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
PLAIN = Comparison()
DESCENDING = Comparison(order_by=(OrderKey("x", descending=True),))
ASCENDING = Comparison(order_by=(OrderKey("x"),))


def x(ddl, *values):
    return pa.table({"x": pa.array(values, parse_type(ddl))})


def table(**columns):
    return pa.table(columns)


def at_plus_two(hour):
    moment = datetime(2025, 3, 1, hour, tzinfo=timezone(timedelta(hours=2)))
    return table(x=pa.array([moment], pa.timestamp("ms", "+02:00")))


def variant(text):
    parsed = VariantVal.parseJson(text)
    marked = pa.field("metadata", pa.binary(), metadata={"variant": "true"})
    kind = pa.struct([("value", pa.binary()), marked])
    return table(x=pa.array([(parsed.value, parsed.metadata), None], kind))


def message(expected, actual, rules=PLAIN):
    difference = compare_tables(expected, actual, rules)
    assert difference is not None
    return difference.message


STRUCTS, MAP = "array<struct<k:string,v:double>>", "map<string,int>"
EQUAL = {
    "any row order": (x("int", 1, 2, 2), x("int", 2, 1, 2)),
    "nan": (x("double", NAN, None), x("float", None, NAN)),
    "infinity": (x("double", INF, -INF, NAN), x("double", NAN, -INF, INF)),
    "negative zero": (x("double", 0.0, -1.0), x("double", -0.0, -1.0)),
    "noise": (x("double", 0.3), x("double", NOISY)),
    "noise around zero": (x("double", 0.0), x("double", NOISY - 0.3)),
    "noise of a long sum": (x("double", 1e5), x("double", 100000.00000133288)),
    "noise that reorders": (
        table(x=[0.3, NOISY], k=["a", "b"]),
        table(x=[NOISY, 0.3], k=["a", "b"]),
    ),
    "single precision": (x("double", 80.1), x("float", 80.1)),
    "decimal as double": (x("decimal(10,2)", D("5.00"), D("80.10")), x("double", 5.0, 80.1)),
    "decimal as int": (x("decimal(10,2)", D("5.00")), x("int", 5)),
    "wider decimal": (x("decimal(10,2)", D("5.00")), x("decimal(20,4)", D("5.0000"))),
    "long quotient": (x("decimal(38,18)", D("0.333333333333333333")), x("double", 1 / 3)),
    "integer with noise": (x("int", 3, 0), x("double", NOISY * 10, -0.0)),
    "map order": (x(MAP, {"a": 1, "b": 2}, {"a": 3}), x(MAP, {"b": 2, "a": 1}, {"a": 3})),
    "nested noise": (x(STRUCTS, [("a", 0.3)]), x(STRUCTS, [("a", NOISY)])),
    "field order": (x("struct<a:int,b:int>", (1, 2)), x("struct<B:bigint,a:int>", (2, 1))),
    "column order": (table(id=[1], region=["north"]), table(region=["north"], id=[1])),
    "letter case": (table(total=[5]), table(Total=[5])),
    "names apart only in case": (table(a=[1], A=[2]), table(A=[2], a=[1])),
    "no rows": (x("int"), x("double")),
    "bare null": (x("array<int>", None, []), table(x=[[], None])),
    "same instant": (x("timestamp", NOON), at_plus_two(14)),
    "large strings": (x("string", "a"), table(x=pa.array(["a"], pa.large_string()))),
    "variant key order": (variant('{"a": 1, "b": 2}'), variant('{"b": 2, "a": 1}')),
}
DIFFERENT = {
    "other duplicates": (x("int", 1, 1, 2), x("int", 1, 2, 2)),
    "nan and null": (x("double", NAN), x("double", None)),
    "nan and a number": (x("double", NAN), x("double", 1.0)),
    "nan and infinity": (x("double", NAN), x("double", INF)),
    "opposite infinities": (x("double", INF), x("double", -INF)),
    "infinity and the largest": (x("double", INF), x("double", 1.7e308)),
    "large integers": (x("bigint", 2**53 + 1), x("bigint", 2**53)),
    "large integer as double": (x("bigint", 2**53 + 1), x("double", 2.0**53)),
    "forgotten round": (x("double", 33.33), x("double", 33.333333)),
    "one cent": (x("decimal(10,2)", D("12345.67")), x("decimal(10,2)", D("12345.68"))),
    "one cent of a fortune": (
        x("decimal(20,2)", D("999999999999.01")),
        x("double", 999999999999.02),
    ),
    "one cent in doubles": (x("double", 123456789.01), x("double", 123456789.02)),
    "text for a number": (x("int", 5), x("string", "5")),
    "boolean for a number": (x("int", 1), x("boolean", True)),
    "date for a timestamp": (x("timestamp", NOON), x("date", date(2025, 3, 1))),
    "array order": (x("array<int>", [1, 2]), x("array<int>", [2, 1])),
    "array boundaries": (x("array<int>", [1], [2, 3]), x("array<int>", [1, 2], [3])),
    "empty array and null": (x("array<int>", []), x("array<int>", None)),
    "struct of nulls": (x("struct<k:string>", (None,)), x("struct<k:string>", None)),
    "swapped map values": (x(MAP, {"a": 1, "b": 2}), x(MAP, {"a": 2, "b": 1})),
    "swapped columns": (table(lo=[1], hi=[9]), table(hi=[1], lo=[9])),
    "values from other rows": (table(a=[1, 2], b=[1, 2]), table(a=[1, 2], b=[2, 1])),
    "no rows, other column": (x("int"), table(region=pa.array([], pa.int32()))),
    "other instant": (x("timestamp", NOON), at_plus_two(12)),
    "null and empty text": (x("string", None), x("string", "")),
    "null and a word for it": (x("string", None), x("string", "N/A")),
    "trailing space": (x("string", "north"), x("string", "north ")),
    "variant value": (variant('{"a": 1}'), variant('{"a": 2}')),
    "rows without columns": (x("int", 1).select([]), x("int", 1, 2).select([])),
}


@pytest.mark.parametrize("name", EQUAL)
def test_equal_tables_pass_either_way_round(name):
    one, other = EQUAL[name]
    assert compare_tables(one, other, PLAIN) is None
    assert compare_tables(other, one, PLAIN) is None


@pytest.mark.parametrize("name", DIFFERENT)
def test_different_tables_fail_either_way_round(name):
    one, other = DIFFERENT[name]
    assert message(one, other)
    assert message(other, one)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("large integers", "should be 9007199254740993, but it is 9007199254740992"),
        ("large integer as double", "should be 9007199254740993, but it is 9.007199254740992E15"),
        ("text for a number", "should be of type int, but it is string"),
        ("null and empty text", 'should be null, but it is ""'),
        ("null and a word for it", 'should be null, but it is "N/A"'),
        ("trailing space", 'should be "north", but it is "north "'),
        ("other instant", "should be 2025-03-01 12:00:00, but it is 2025-03-01 10:00:00"),
        ("no rows, other column", "lacks the column `x`. It should not have the column `region`"),
    ],
)
def test_the_message_shows_the_difference(name, words):
    assert words in message(*DIFFERENT[name])


def test_a_wrong_cell_is_located_by_the_rest_of_its_row():
    expected = table(region=["north", "south"], total=[1, 2])
    actual = table(total=[None, 7], region=["south", "north"])
    assert 'Where `region` = "north", `total` should be 1, but it is 7.' in message(
        expected, actual
    )


def test_invisible_and_late_differences_are_shown():
    assert r'"a\xa0b"' in message(x("string", "a b"), x("string", "a\u00a0b"))
    long = message(x("string", "a" * 5000 + "left"), x("string", "a" * 5000 + "right"))
    assert "aleft" in long
    assert "aright" in long
    assert len(long) < 400


def test_a_repeated_column_is_named():
    assert "`id` appears twice" in message(table(id=[1]), pa.table([[1], [1]], names=["id", "id"]))


def test_an_empty_result_is_called_empty():
    assert "is empty" in message(x("int", 1, 2), x("int"))


@pytest.mark.parametrize("rules", [PLAIN, ASCENDING])
def test_later_rows_are_not_reported_as_shifted(rules):
    expected = x("int", 1, 2, 3, 4, 5)
    gap = compare_tables(expected, x("int", 1, 3, 4, 5), rules)
    assert (gap.missing, gap.extra) == (x("int", 2), None)
    slid = compare_tables(expected, x("int", 2, 3, 4, 5, 6), rules)
    assert (slid.missing, slid.extra) == (x("int", 1), x("int", 6))


def test_nullability_is_ignored_even_with_exact_types():
    items = pa.list_(pa.field("element", pa.int32(), nullable=False))
    strict = pa.table([[[2]]], schema=pa.schema([pa.field("x", items, nullable=False)]))
    assert compare_tables(strict, x("array<int>", [2]), Comparison(exact_types=True)) is None


@pytest.mark.parametrize(
    ("name", "rules", "words"),
    [
        ("wider decimal", Comparison(exact_types=True), "should be of type decimal(10,2)"),
        ("field order", Comparison(exact_types=True), "should be of type struct<a:int,b:int>"),
        ("letter case", Comparison(exact_names=True), "should be spelt `total`"),
        ("column order", Comparison(column_order=True), "They should be `id`, `region`"),
    ],
)
def test_an_exercise_can_ask_for_more(name, rules, words):
    assert words in message(*EQUAL[name], rules)


def test_an_array_can_be_declared_free_of_order():
    rules = Comparison(unordered_arrays=("X",))
    expected = x(STRUCTS, [("a", 0.3), ("b", NOISY), ("b", NOISY)])
    assert (
        compare_tables(expected, x(STRUCTS, [("b", 0.3), ("a", NOISY), ("b", 0.3)]), rules) is None
    )
    assert message(expected, x(STRUCTS, [("a", 0.3), ("a", 0.3), ("b", 0.3)]), rules)


def test_right_rows_in_the_wrong_order():
    assert "rows are right, but their order" in message(
        x("int", 3, 2, 1), x("int", 1, 2, 3), DESCENDING
    )


def test_rows_that_tie_may_come_in_any_order():
    expected = table(id=[1, 2, 3], x=[90, 80, 80])
    assert compare_tables(expected, expected.take([0, 2, 1]), DESCENDING) is None


def test_noise_in_a_sort_key_is_a_tie():
    rules = Comparison(order_by=(OrderKey("x"), OrderKey("k")))
    rows = table(x=[0.3, NOISY], k=["b", "a"])
    assert compare_tables(rows, rows, rules) is None
    assert compare_tables(rows, rows.take([1, 0]), rules) is None
    assert message(rows, table(x=[0.3, 0.3], k=["b", "a"]), rules)


@pytest.mark.parametrize(
    ("key", "rows"),
    [
        (OrderKey("x"), x("double", None, -INF, 1.0, INF, NAN)),
        (OrderKey("x", descending=True), x("double", NAN, 1.0, None)),
        (OrderKey("x", nulls="last"), x("string", "Z", "a", "é", None)),
        (OrderKey("x", descending=True, nulls="first"), x("boolean", None, True, False)),
        (OrderKey("x"), x("array<int>", None, [], [None], [1], [1, 0], [2])),
    ],
)
def test_order_is_sparks(key, rows):
    rules = Comparison(order_by=(key,))
    assert compare_tables(rows, rows, rules) is None
    for row in range(1, len(rows)):
        swapped = [*range(row - 1), row, row - 1, *range(row + 1, len(rows))]
        assert "order is wrong" in message(rows, rows.take(swapped), rules)


def test_a_rule_about_an_absent_column_is_not_blamed_on_the_learner():
    with pytest.raises(ValueError, match="`x`"):
        compare_tables(table(y=[1]), table(y=[1]), ASCENDING)


def test_one_wrong_row_among_many():
    ids = list(range(100_000))
    expected = table(id=ids, x=[n * 0.1 for n in ids])
    actual = table(id=ids[::-1], x=[n / 10 + (n == 777) for n in reversed(ids)])
    difference = compare_tables(expected, actual, PLAIN)
    assert difference.missing["id"].to_pylist() == difference.extra["id"].to_pylist() == [777]
