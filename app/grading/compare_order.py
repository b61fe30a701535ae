"""Checks that a table is sorted. Rows that tie may come in any order."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.content.models import OrderKey
from app.grading.compare_codes import Flags, Integers
from app.grading.compare_numbers import tolerance_for


def first_out_of_order(columns: Sequence[pa.Array], keys: Sequence[OrderKey]) -> int | None:
    """The first row that belongs before the row above it."""
    if len(columns[0]) < 2:
        return None
    # Floats that differ only by noise may be taken as they are or as a tie: both are sorted.
    strict = np.zeros(len(columns[0]) - 1, np.int64)
    lenient = strict
    for column, key in zip(columns, keys, strict=True):
        steps = _steps(column, key)
        strict = np.where(strict == 0, steps, strict)
        lenient = np.where(lenient == 0, np.where(_near_ties(column), 0, steps), lenient)
    wrong = np.flatnonzero((strict < 0) & (lenient < 0))
    return int(wrong[0]) + 1 if len(wrong) else None


def _steps(column: pa.Array, key: OrderKey) -> Integers:
    """From each row to the next: above 0 in the wanted direction, 0 for a tie, below 0 against."""
    ranks = _ranks(column) * (-1 if key.descending else 1)
    nulls_first = key.nulls == "first" if key.nulls else not key.descending
    beyond = len(column) + 1
    nulls = column.is_null().to_numpy(zero_copy_only=False)
    return np.diff(np.where(nulls, -beyond if nulls_first else beyond, ranks))


def _ranks(column: pa.Array) -> Integers:
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        values = [_sortable(value) for value in column.to_pylist()]
        ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
        return np.array([ranks[value] for value in values], np.int64)
    if pa.types.is_floating(column.type):
        # Like Spark, numpy puts NaN above infinity and ties -0.0 with 0.0.
        return np.unique(column.to_numpy(zero_copy_only=False), return_inverse=True)[1]
    return np.asarray(pc.rank(column, tiebreaker="dense").to_numpy(), dtype=np.int64)


def _sortable(value: Any) -> tuple[Any, ...]:
    if value is None:
        return (0,)
    if isinstance(value, float) and math.isnan(value):
        return (2,)
    if isinstance(value, dict | list | tuple):
        return (1, tuple(map(_sortable, value.values() if isinstance(value, dict) else value)))
    return (1, value)


def _near_ties(column: pa.Array) -> Flags:
    if not pa.types.is_floating(column.type):
        return np.zeros(len(column) - 1, np.bool_)
    values = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return tolerance_for(column.type).all_close(values[:-1], values[1:])
