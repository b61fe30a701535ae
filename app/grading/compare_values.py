"""Codes for a pair of columns of any type. The same rules hold at every depth."""

import numpy as np
import pyarrow as pa

from app.grading.arrow_types import is_list, is_number, is_variant, type_name, variant_json
from app.grading.compare_codes import Coded, Doubt, Integers, code_exactly, combine, match
from app.grading.compare_columns import partners
from app.grading.compare_matching import Floats, Space
from app.grading.compare_numbers import code_numbers

_MOST_LIST_AXES = 8


def code_values(expected: pa.Array, actual: pa.Array, *, unordered: bool = False) -> Coded:
    """The types must be comparable. `unordered` frees the order of the outermost arrays."""
    kind = expected.type
    if pa.types.is_null(kind) or pa.types.is_null(actual.type):
        return _presence(expected, actual)
    if is_number(kind):
        return code_numbers(expected, actual)
    if is_variant(kind):
        return code_values(_as_json(expected), _as_json(actual))
    if pa.types.is_struct(kind):
        return _code_structs(expected, actual, unordered)
    if pa.types.is_map(kind):
        return _code_lists(_as_entries(expected), _as_entries(actual), unordered=True)
    if is_list(kind):
        return _code_lists(expected, actual, unordered)
    common = _common_type(kind, actual.type)
    return Coded(code_exactly(pa.concat_arrays([expected.cast(common), actual.cast(common)])))


def _common_type(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    if hasattr(one, "unit") and hasattr(other, "unit"):
        return max(one, other, key=lambda kind: ("s", "ms", "us", "ns").index(kind.unit))
    return {"string": pa.large_string(), "binary": pa.large_binary()}.get(type_name(one), one)


def _presence(expected: pa.Array, actual: pa.Array) -> Coded:
    flags = [side.is_valid().to_numpy(zero_copy_only=False) for side in (expected, actual)]
    return Coded(np.concatenate(flags).astype(np.int64))


def _as_json(variants: pa.Array) -> pa.Array:
    # One value has many binary forms, but one JSON form, whose keys are sorted.
    texts = [
        item and variant_json(item["value"], item["metadata"]) for item in variants.to_pylist()
    ]
    return pa.array(texts, pa.large_string())


def _as_entries(maps: pa.Array) -> pa.Array:
    return maps.cast(pa.list_(maps.type.field(0)))


def _code_structs(expected: pa.Array, actual: pa.Array, unordered: bool) -> Coded:
    places = partners(expected.type.names, actual.type.names) or range(len(expected.type))
    given = actual.flatten()
    fields = [
        code_values(wanted, given[place], unordered=unordered)
        for wanted, place in zip(expected.flatten(), places, strict=True)
    ]
    return combine([_presence(expected, actual), *fields], len(expected) + len(actual))


def _code_lists(expected: pa.Array, actual: pa.Array, unordered: bool) -> Coded:
    items = code_values(expected.flatten(), actual.flatten())
    lengths = np.concatenate(
        [side.value_lengths().fill_null(0).to_numpy() for side in (expected, actual)]
    )
    bounds = np.append(0, np.cumsum(lengths, dtype=np.int64))
    owners = np.repeat(np.arange(len(lengths)), lengths)
    codes = items.codes[np.lexsort((items.codes, owners))] if unordered else items.codes
    # A list's code is that of its items' codes, read as one string of bytes.
    buffers = [None, pa.py_buffer(bounds * codes.itemsize), pa.py_buffer(codes.tobytes())]
    contents = code_exactly(pa.Array.from_buffers(pa.large_binary(), len(lengths), buffers))
    doubt = _list_doubt(items, bounds, owners, unordered)
    return combine([_presence(expected, actual), Coded(contents, doubt)], len(lengths))


def _list_doubt(items: Coded, bounds: Integers, owners: Integers, unordered: bool) -> Doubt | None:
    if (doubt := items.doubt) is None:
        return None
    starts = bounds.tolist()

    def same(one: int, other: int) -> bool:
        ones, others = (range(starts[each], starts[each + 1]) for each in (one, other))
        if not unordered:
            return all(map(items.same, ones, others))
        split = max(ones.start, others.start)
        missing, _ = match(np.array([*ones, *others]), split, items.codes, doubt)
        return not len(missing)

    where = np.zeros(len(bounds) - 1, np.bool_)
    where[owners[doubt.where]] = True
    return Doubt(where, same, _list_space(items.codes, doubt, owners, len(where), unordered))


def _list_space(
    codes: Integers, doubt: Doubt, owners: Integers, lists: int, unordered: bool
) -> Space:
    """The axes of a list are those of its first few doubtful items."""
    doubtful = np.flatnonzero(doubt.where)
    codes, owners = codes[doubtful], owners[doubtful]
    positions, reaches = doubt.space.positions[doubtful], doubt.space.reaches[doubtful]
    if unordered:
        # If two lists match in any order, then on each axis they also match when sorted.
        order = np.column_stack([np.lexsort((axis, codes, owners)) for axis in positions.T])
        positions, reaches = (np.take_along_axis(each, order, 0) for each in (positions, reaches))
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    count = min(int(ranks.max()) + 1, max(1, _MOST_LIST_AXES // positions.shape[1]))
    kept = ranks < count

    def by_list(numbers: Floats, absent: float) -> Floats:
        table = np.full((lists, count, numbers.shape[1]), absent)
        table[owners[kept], ranks[kept]] = numbers[kept]
        return table.reshape(lists, -1)

    return Space(by_list(positions, 0.0), by_list(reaches, 1.0))
