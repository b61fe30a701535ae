"""Values reduced to integer codes, so that a million rows are compared as arrays of numbers.

Both tables are coded together: the expected values first, then the learner's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from app.grading.compare_matching import Floats, Space, unmatched

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Tolerance:
    relative: float
    absolute: float

    def close(self, one: float, other: float) -> bool:
        return abs(one - other) <= max(self.absolute, self.relative * max(abs(one), abs(other)))

    def all_close(self, ones: Floats, others: Floats) -> Flags:
        with np.errstate(invalid="ignore", over="ignore"):
            close = np.abs(ones - others) <= self.reach(np.maximum(np.abs(ones), np.abs(others)))
        return np.asarray(close & np.isfinite(ones) & np.isfinite(others))

    def reach(self, values: Floats) -> Floats:
        return np.maximum(self.absolute, self.relative * np.abs(values))


@dataclass(frozen=True, slots=True)
class Doubt:
    """For the rare floats that form a chain: each close to the next, the ends too far apart."""

    where: Flags  # the same for all values that share a code
    same: Callable[[int, int], bool]  # asked only of two that share a code
    space: Space


@dataclass(frozen=True, slots=True)
class Coded:
    """Values with different codes differ. Those with the same code match, unless in doubt."""

    codes: Integers
    doubt: Doubt | None = None

    def same(self, one: int, other: int) -> bool:
        if self.codes[one] != self.codes[other]:
            return False
        return self.doubt is None or not self.doubt.where[one] or self.doubt.same(one, other)


def code_exactly(values: pa.Array) -> Integers:
    indices = values.dictionary_encode(null_encoding="encode").indices
    return np.asarray(indices.to_numpy(), dtype=np.int64)


def combine(parts: Sequence[Coded], size: int) -> Coded:
    """Codes for whole rows, or structs, from the codes of their parts."""
    codes = np.zeros(size, np.int64)
    span = 1
    for part in parts:
        width = int(part.codes.max(initial=0)) + 1
        if span * width >= 2**63:
            codes, span = code_exactly(pa.array(codes)), size
        codes, span = codes * width + part.codes, span * width
    if span > 2 * size:
        codes = code_exactly(pa.array(codes))
    doubts = [part.doubt for part in parts if part.doubt]
    if not doubts:
        return Coded(codes)

    def same(one: int, other: int) -> bool:
        return all(not doubt.where[one] or doubt.same(one, other) for doubt in doubts)

    where = np.logical_or.reduce([doubt.where for doubt in doubts])
    positions = np.hstack([doubt.space.positions for doubt in doubts])
    reaches = np.hstack([doubt.space.reaches for doubt in doubts])
    return Coded(codes, Doubt(where, same, Space(positions, reaches)))


def leftovers(rows: Coded, split: int) -> tuple[Integers, Integers]:
    """The rows without a partner: those before `split`, and those from it on."""
    places = np.arange(len(rows.codes))
    certain = places if rows.doubt is None else places[~rows.doubt.where]
    left, right = certain[certain < split], certain[certain >= split]
    span = int(rows.codes.max(initial=0)) + 1
    counts = [np.bincount(rows.codes[side], minlength=span) for side in (left, right)]
    missing = _surplus(left, rows.codes, counts[0] - counts[1])
    extra = _surplus(right, rows.codes, counts[1] - counts[0])
    if rows.doubt is not None:
        more_missing, more_extra = match(places[rows.doubt.where], split, rows.codes, rows.doubt)
        missing, extra = np.append(missing, more_missing), np.append(extra, more_extra)
    return np.sort(missing), np.sort(extra)


def _surplus(places: Integers, codes: Integers, excess: Integers) -> Integers:
    """Of the places with each code, as many as that code has in excess."""
    places = places[excess[codes[places]] > 0]
    places = places[np.argsort(codes[places], kind="stable")]
    ordered = codes[places]
    earlier = np.arange(len(places)) - np.searchsorted(ordered, ordered)
    return np.asarray(places[earlier < excess[ordered]])


def match(places: Integers, split: int, codes: Integers, doubt: Doubt) -> tuple[Integers, Integers]:
    """As `leftovers`, among `places`, by trying those that share a code against each other."""
    # In this order, values that differ by a trace mostly meet at the first try.
    places = places[np.lexsort([*doubt.space.positions[places].T, codes[places]])]
    missing: list[int] = []
    extra: list[int] = []
    for _, group in groupby(places.tolist(), codes.item):
        left: list[int] = []
        right: list[int] = []
        for place in group:
            (left if place < split else right).append(place)
        if doubt.where[place]:
            left, right = unmatched(left, right, doubt.same, doubt.space)
        else:
            left, right = left[len(right) :], right[len(left) :]
        missing += left
        extra += right
    return np.array(missing, np.int64), np.array(extra, np.int64)
