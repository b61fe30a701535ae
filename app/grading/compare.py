"""Decides whether a learner's table is the expected one, and says how it differs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.content.models import Comparison, OrderKey
from app.feedback.phrases import plural
from app.grading.arrow_types import readable
from app.grading.compare_codes import Coded, Integers, combine, leftovers
from app.grading.compare_columns import column_problem, explain_names, partners
from app.grading.compare_order import first_out_of_order
from app.grading.compare_values import code_values
from app.grading.views import quoted_value

# Below this size, sorting both tables costs less than coding their values.
_FEW_ROWS = 1000
_MOST_CELLS_QUOTED = 6
_LONGEST_QUOTE = 120


@dataclass(frozen=True, slots=True)
class Difference:
    message: str
    missing: pa.Table | None = None  # expected rows that the learner lacks
    extra: pa.Table | None = None  # the learner's other rows, with columns in the expected order


def compare_tables(expected: pa.Table, actual: pa.Table, rules: Comparison) -> Difference | None:
    """Raises ValueError if the rules name a column that `expected` lacks: the author's mistake."""
    sorted_by = [_place_of(key.column, expected) for key in rules.order_by]
    unordered = {_place_of(name, expected) for name in rules.unordered_arrays}

    places = partners(expected.column_names, actual.column_names)
    if places is None:
        return Difference(explain_names(expected.column_names, actual.column_names))
    if problem := column_problem(expected.schema, actual.schema, places, rules):
        return Difference(problem)
    actual = actual.select(places)

    if not _plainly_equal(expected, actual) and (
        difference := _compare_rows(expected, actual, unordered)
    ):
        return difference
    return _compare_order(actual, sorted_by, rules.order_by) if sorted_by else None


def _place_of(name: str, expected: pa.Table) -> int:
    names: list[str] = expected.column_names
    lowered = [known.lower() for known in names]
    if name.lower() not in lowered:
        raise ValueError(f"The comparison names `{name}`, which the solution's result lacks.")
    return names.index(name) if name in names else lowered.index(name.lower())


def _plainly_equal(expected: pa.Table, actual: pa.Table) -> bool:
    """A quick proof of equality. False proves nothing."""
    if expected.num_rows != actual.num_rows or expected.num_rows > _FEW_ROWS:
        return False
    kinds = expected.schema.types
    if kinds != actual.schema.types:
        return False
    keys = [
        (place, "ascending")
        for place, kind in enumerate(kinds)
        if not (pa.types.is_nested(kind) or pa.types.is_interval(kind))
    ]
    if keys and expected.num_rows > 1:
        try:
            expected, actual = (t.take(pc.sort_indices(t, keys)) for t in (expected, actual))
        except (pa.ArrowNotImplementedError, pa.ArrowTypeError):
            return False
    return all(map(pa.ChunkedArray.equals, expected.columns, actual.columns))


def _compare_rows(expected: pa.Table, actual: pa.Table, unordered: set[int]) -> Difference | None:
    split = expected.num_rows
    columns = [
        code_values(readable(wanted), readable(given), unordered=place in unordered)
        for place, (wanted, given) in enumerate(zip(expected.columns, actual.columns, strict=True))
    ]
    rows = combine(columns, split + actual.num_rows)
    missing, extra = leftovers(rows, split)
    if not len(missing) and not len(extra):
        return None
    if actual.num_rows:
        example = _example(expected, actual, columns, missing, extra) if columns else ""
        message = f"{_counts(len(missing), len(extra))} {example}".strip()
    else:
        message = f"Your result is empty, but it should have {plural(split, 'row')}."
    return Difference(
        message,
        missing=expected.take(missing) if len(missing) else None,
        extra=actual.take(extra - split) if len(extra) else None,
    )


def _counts(missing: int, extra: int) -> str:
    lacks, has = f"is missing {plural(missing, 'row')}", f"has {plural(extra, 'extra row')}"
    return f"Your result {' and '.join([lacks] * bool(missing) + [has] * bool(extra))}."


def _example(
    expected: pa.Table, actual: pa.Table, columns: list[Coded], missing: Integers, extra: Integers
) -> str:
    """Names one wrong cell, where a missing row has a look-alike, or else one wrong row."""
    everything = range(len(columns))
    if not len(missing):
        row = int(extra[0]) - expected.num_rows
        return f"One too many: {_cells(actual, row, everything)}."
    row = int(missing[0])
    if len(extra):
        likeness = np.sum([column.codes[extra] == column.codes[row] for column in columns], axis=0)
        twin = int(extra[np.argmax(likeness)])
        agreeing = [place for place in everything if columns[place].same(row, twin)]
        if agreeing or len(columns) == 1 or len(missing) == len(extra) == 1:
            place = next(place for place in everything if place not in agreeing)
            wanted, given = _contrast(
                quoted_value(expected.column(place), row),
                quoted_value(actual.column(place), twin - expected.num_rows),
            )
            opening = f"Where {_cells(expected, row, agreeing)}," if agreeing else "In one row,"
            return (
                f"{opening} `{expected.field(place).name}` should be {wanted}, but it is {given}."
            )
    return f"Not found: {_cells(expected, row, everything)}."


def _cells(table: pa.Table, row: int, places: Iterable[int]) -> str:
    places = list(places)
    cells = [
        f"`{table.field(place).name}` = {_shorten(quoted_value(table.column(place), row))}"
        for place in places[:_MOST_CELLS_QUOTED]
    ]
    return ", ".join(cells + ["and so on"] * (len(places) > len(cells)))


def _contrast(wanted: str, given: str) -> tuple[str, str]:
    """Shortens two long values around the place where they first differ."""
    pairs = enumerate(zip(wanted, given, strict=False))
    shared = next((at for at, (a, b) in pairs if a != b), min(len(wanted), len(given)))
    if (start := shared - _LONGEST_QUOTE // 2) > 0:
        wanted, given = f"…{wanted[start:]}", f"…{given[start:]}"
    return _shorten(wanted), _shorten(given)


def _shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _compare_order(
    actual: pa.Table, places: list[int], keys: Sequence[OrderKey]
) -> Difference | None:
    row = first_out_of_order([readable(actual.column(place)) for place in places], keys)
    if row is None:
        return None
    wanted = ", then ".join(
        f"`{key.column}` {'descending' if key.descending else 'ascending'}"
        + (f" with nulls {key.nulls}" if key.nulls else "")
        for key in keys
    )
    return Difference(
        f"The rows are right, but their order is wrong. Sort by {wanted}: "
        f"row {row + 1} ({_cells(actual, row, places)}) "
        f"belongs before row {row} ({_cells(actual, row - 1, places)})."
    )
