"""Values reduced to integer codes, so that a million rows are compared as arrays of numbers.

Both tables are coded together: the expected values first, then the learner's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from app.grading.compare_matching import unmatched

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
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
class Axis:
    """A finite number for each value. Matching values are close on it, which narrows a search."""

    positions: Floats
    tolerance: Tolerance


@dataclass(frozen=True, slots=True)
class Doubt:
    """For the rare floats that form a chain: each close to the next, the ends too far apart."""

    where: Flags  # the same for all values that share a code
    same: Callable[[int, int], bool]  # asked only of two that share a code
    axes: tuple[Axis, ...]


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
    return Coded(codes, Doubt(where, same, tuple(axis for d in doubts for axis in d.axes)))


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
        doubtful = places[rows.doubt.where]
        left, right = doubtful[doubtful < split], doubtful[doubtful >= split]
        more_missing, more_extra = _match_doubtful(left, right, rows.codes, rows.doubt)
        missing, extra = np.append(missing, more_missing), np.append(extra, more_extra)
    return np.sort(missing), np.sort(extra)


def _surplus(places: Integers, codes: Integers, excess: Integers) -> Integers:
    """Of the places with each code, as many as that code has in excess."""
    places = places[excess[codes[places]] > 0]
    places = places[np.argsort(codes[places], kind="stable")]
    ordered = codes[places]
    earlier = np.arange(len(places)) - np.searchsorted(ordered, ordered)
    return np.asarray(places[earlier < excess[ordered]])


def _match_doubtful(
    left: Integers, right: Integers, codes: Integers, doubt: Doubt
) -> tuple[Integers, Integers]:
    # Ties on the chosen axis keep this order, so that identical rows meet at the first try.
    order = np.lexsort([axis.positions for axis in doubt.axes])
    left, right = (order[np.isin(order, side)] for side in (left, right))
    searches = (_search_along(axis, left, right, codes) for axis in doubt.axes)
    left, right, starts, ends = min(searches, key=lambda search: int((search[3] - search[2]).sum()))
    windows = list(zip(starts.tolist(), ends.tolist(), strict=True))
    missing, extra = unmatched(left.tolist(), right.tolist(), doubt.same, windows)
    return np.array(missing, np.int64), np.array(extra, np.int64)


def _search_along(
    axis: Axis, left: Integers, right: Integers, codes: Integers
) -> tuple[Integers, Integers, Integers, Integers]:
    """Both sides in order of code and position, and the stretch of `right` near each of `left`."""
    # numpy orders complex numbers by their real part first, which makes them a two-part key.
    keys = codes + 1j * axis.positions
    left, right = (side[np.argsort(keys[side], kind="stable")] for side in (left, right))
    # A little wide, for rounding: `same` has the last word.
    reach = 1.001j * axis.tolerance.reach(axis.positions[left])
    starts = np.searchsorted(keys[right], keys[left] - reach, "left")
    ends = np.searchsorted(keys[right], keys[left] + reach, "right")
    return left, right, starts, ends
