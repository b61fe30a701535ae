"""Codes for numbers, which compare by value whatever their types."""

from decimal import Context, Decimal

import numpy as np
import pyarrow as pa

from app.grading.compare_codes import Coded, Doubt, Tolerance, code_exactly
from app.grading.compare_matching import Floats, Space

# Wide enough for a million additions in another order; narrow enough to see a cent in 100 million.
DOUBLE = Tolerance(relative=2e-11, absolute=1e-10)
# Two steps of a 32-bit float.
SINGLE = Tolerance(relative=2.4e-7, absolute=1e-10)

# Up to this many places a decimal counts things, such as cents, and each unit matters. With more
# it is a quotient or the like, and a double need only be close to it.
_COUNTING_SCALE = 4
_EXACT = Context(prec=400)


def tolerance_for(*kinds: pa.DataType) -> Tolerance:
    return SINGLE if any(map(pa.types.is_float32, kinds)) else DOUBLE


def code_numbers(expected: pa.Array, actual: pa.Array) -> Coded:
    sides = (expected, actual)
    scales = [getattr(side.type, "scale", 0) for side in sides if not _is_float(side)]
    if len(scales) == 2:
        return _code_exact(sides, max(scales))
    tolerance = tolerance_for(expected.type, actual.type)
    if scales and scales[0] <= _COUNTING_SCALE:
        return _code_units(sides, scales[0], tolerance)
    return _code_floats(pa.concat_arrays([_as_doubles(side) for side in sides]), tolerance)


def _is_float(values: pa.Array) -> bool:
    return bool(pa.types.is_floating(values.type))


def _as_doubles(values: pa.Array) -> pa.Array:
    return values.cast(pa.float64(), safe=False)


def _code_exact(sides: tuple[pa.Array, pa.Array], scale: int) -> Coded:
    common = sides[0].type if sides[0].type == sides[1].type else pa.decimal256(76, scale)
    return Coded(code_exactly(pa.concat_arrays([side.cast(common) for side in sides])))


def _code_units(sides: tuple[pa.Array, pa.Array], scale: int, tolerance: Tolerance) -> Coded:
    """A float matches only the integer or decimal nearest to it, and only if it is close."""
    unit = Decimal(1).scaleb(-scale)

    def nearest(value: float | int | Decimal | None) -> Decimal | int | str | None:
        if not isinstance(value, float):
            return value
        if not np.isfinite(value):
            return repr(value)
        rounded = _EXACT.quantize(Decimal(value), unit)
        return rounded if tolerance.close(float(rounded), value) else repr(value)

    known: dict[object, int] = {}
    parts = []
    for side in sides:
        distinct = side.dictionary_encode(null_encoding="encode")
        values = distinct.dictionary.to_pylist()
        codes = np.array([known.setdefault(nearest(v), len(known)) for v in values], np.int64)
        parts.append(codes[distinct.indices.to_numpy()])
    return Coded(np.concatenate(parts))


def _code_floats(array: pa.Array, tolerance: Tolerance) -> Coded:
    """Sorts the values and starts a new code at each gap wider than the tolerance."""
    values: Floats = array.to_numpy(zero_copy_only=False)
    if not len(values):
        return Coded(np.zeros(0, np.int64))
    distinct, places = np.unique(values, return_inverse=True)
    gap_after = ~tolerance.all_close(distinct[:-1], distinct[1:])
    starts, ends = np.append(True, gap_after), np.append(gap_after, True)
    runs = np.cumsum(starts)
    # Nulls came out of Arrow as NaN, so they get their own code, 0, here.
    codes = np.where(array.is_null().to_numpy(zero_copy_only=False), 0, runs[places])
    lowest, highest = distinct[starts], distinct[ends]
    chained = np.isfinite(lowest) & ~tolerance.all_close(lowest, highest)
    if not chained.any():
        return Coded(codes)
    where = np.append(False, chained)[codes]
    numbers = values.tolist()
    positions = np.where(where, values, 0.0)[:, np.newaxis]
    # A little wide, since the larger of two values sets their tolerance.
    space = Space(positions, tolerance.reach(positions) * 1.000001)
    return Coded(codes, Doubt(where, lambda a, b: tolerance.close(numbers[a], numbers[b]), space))
