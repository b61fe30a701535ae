"""Rows paired by key, marked cells, and the pattern in words."""

from decimal import Decimal

import pyarrow as pa
import pytest

from app.content.models import Comparison
from app.grading.compare import compare_tables
from app.grading.diff import table_diff

EXPECTED = {"shop": ["a", "b", "c"], "total": [1.25, 2.25, 4.0]}


def diff_of(actual, expected=EXPECTED, **inputs):
    expected = pa.table(expected)
    difference = compare_tables(expected, pa.table(actual), Comparison())
    return table_diff(expected, difference, {name: pa.table(rows) for name, rows in inputs.items()})


def test_rows_are_paired_by_key_and_only_wrong_cells_are_marked():
    diff = diff_of({"shop": ["z", "b", "a"], "total": [4.0, 9.0, 1.25]})
    assert (diff.key, diff.changed, diff.missing, diff.extra, diff.same) == (("shop",), 1, 1, 1, 1)
    assert [row.status for row in diff.rows] == ["changed", "missing", "extra"]
    assert [(cell.text, cell.differs) for cell in diff.rows[0].actual] == [
        ("b", False),
        ("9.0", True),
    ]


def test_equal_numbers_of_another_type_are_not_marked():
    diff = diff_of(
        {"id": [1], "n": [Decimal("2.00")], "s": ["x"]}, {"id": [1], "n": [2], "s": ["y"]}
    )
    assert [cell.differs for cell in diff.rows[0].actual] == [False, False, True]


def test_invisible_characters_are_shown_and_named():
    diff = diff_of({"shop": ["a ", "b\xa0", "c"], "total": EXPECTED["total"]})
    cells = [row.actual[0] for row in diff.rows]
    assert [cell.text for cell in cells] == ["a␣", "b⟨U+00A0⟩"]
    assert [cell.parts[-1].invisible for cell in cells] == ["space", "no-break space"]
    assert "invisible characters" in diff.pattern


@pytest.mark.parametrize(
    ("totals", "words"),
    [
        ([None, None, 4.0], "it is null"),
        ([2.5, 4.5, 8.0], "2 times"),
        ([2.25, 3.25, 5.0], "too high by 1"),
        ([1.0, 2.0, 4.0], "lost decimal places"),
    ],
)
def test_a_pattern_is_named(totals, words):
    assert words in diff_of(EXPECTED | {"total": totals}).pattern


def test_a_null_in_the_input_is_named_as_the_cause():
    sales = {"shop": ["a", "a", "b", "c"], "tip": [None, 1, None, 1]}
    diff = diff_of(EXPECTED | {"total": [None, None, 4.0]}, sales=sales)
    assert diff.pattern == "`total` is null exactly where a `tip` is null."


def test_no_pattern_is_invented():
    assert diff_of(EXPECTED | {"total": [7.5, 0.5, 4.0]}).pattern is None


def test_a_huge_wrong_result_is_counted_and_only_its_start_is_listed():
    diff = diff_of({"shop": ["a"] * 5_000, "total": [1.25] * 5_000})
    assert (diff.extra, diff.missing, len(diff.rows), diff.pattern) == (4_999, 2, 20, None)


def test_wrong_columns_have_no_diff():
    assert diff_of({"shop": ["a"]}) is None
