"""The comparator against a slow, plain definition of the same rules."""

import math
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.content.ddl import parse_type
from app.content.models import Comparison, OrderKey
from app.grading.compare import compare_tables
from app.grading.compare_matching import Space, unmatched
from app.grading.compare_numbers import DOUBLE

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

# Each is close to its neighbours and to no other, which is where sorting goes wrong.
CHAIN = st.sampled_from([1000 * (1 + step * 0.7 * DOUBLE.relative) for step in range(5)])
FLOATS = CHAIN | st.sampled_from([None, 0.0, -0.0, math.nan, math.inf, -math.inf])
WORDS = st.sampled_from([None, "", "a"])
VALUES = {
    "double": FLOATS,
    "string": WORDS,
    "bigint": st.sampled_from([None, 2**53, 2**53 + 1]),
    "array<double>": st.none() | st.lists(FLOATS, max_size=2),
    "struct<k:string,v:double>": st.none() | st.tuples(WORDS, FLOATS),
    "map<string,double>": st.none() | st.dictionaries(st.sampled_from("ab"), CHAIN),
    "array<array<double>>": st.lists(st.none() | st.lists(CHAIN, max_size=2), max_size=2),
}


def same(one, other):
    if one is None or other is None:
        return one is other
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float):
        close = math.isclose(one, other, rel_tol=DOUBLE.relative, abs_tol=DOUBLE.absolute)
        return close or (math.isnan(one) and math.isnan(other))
    return one == other


def most_pairs(left, right, alike=same):
    """Tries every pairing."""
    taken = {frozenset()}
    for item in left:
        partners = [place for place, other in enumerate(right) if alike(item, other)]
        taken |= {used | {place} for used in taken for place in partners}
    return max(map(len, taken))


def build(types, rows):
    """In two chunks that start part-way into their buffers, as slices and batches do."""
    columns = {
        f"c{place}": pa.array([row[place] for row in [*rows[-1:], *rows]], parse_type(ddl))
        for place, ddl in enumerate(types)
    }
    whole = pa.table(columns).slice(len(rows[-1:]))
    return pa.concat_tables([whole.slice(0, len(rows) // 2), whole.slice(len(rows) // 2)])


def assert_leftovers(types, expected, actual, rules, pairs):
    difference = compare_tables(build(types, expected), build(types, actual), rules)
    sides = (difference.missing, difference.extra) if difference else (None, None)
    counts = [0 if side is None else len(side) for side in sides]
    assert counts == [len(expected) - pairs, len(actual) - pairs]
    assert (difference is None) == (pairs == len(expected) == len(actual))


@st.composite
def typed_rows(draw):
    types = draw(st.lists(st.sampled_from(sorted(VALUES)), min_size=1, max_size=3))
    return types, st.lists(st.tuples(*(VALUES[ddl] for ddl in types)), max_size=7)


@seeded
@given(st.data())
def test_leftovers_are_those_of_the_best_pairing(data):
    types, rows = data.draw(typed_rows())
    expected, actual = data.draw(rows), data.draw(rows)
    assert_leftovers(types, expected, actual, Comparison(), most_pairs(expected, actual))


@seeded
@given(*[st.lists(st.tuples(CHAIN, CHAIN), min_size=4, max_size=7)] * 2)
def test_chains_in_two_columns_are_truly_matched(expected, actual):
    assert_leftovers(["double"] * 2, expected, actual, Comparison(), most_pairs(expected, actual))


@seeded
@given(*[st.lists(st.tuples(st.lists(st.tuples(CHAIN, CHAIN), max_size=3)), max_size=4)] * 2)
def test_unordered_arrays_are_truly_matched(expected, actual):
    def alike(one, other):
        return len(one[0]) == len(other[0]) == most_pairs(one[0], other[0])

    types, rules = ["array<struct<a:double,b:double>>"], Comparison(unordered_arrays=("c0",))
    assert_leftovers(types, expected, actual, rules, most_pairs(expected, actual, alike))


@seeded
@given(st.data())
def test_any_shuffle_of_rows_and_columns_passes(data):
    types, rows = data.draw(typed_rows())
    expected = data.draw(rows)
    actual = build(types, data.draw(st.permutations(expected)))
    actual = actual.select(data.draw(st.permutations(actual.column_names)))
    assert compare_tables(build(types, expected), actual, Comparison()) is None


@seeded
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=4))
def test_only_sorted_rows_pass_an_ordering(rows):
    rules = Comparison(order_by=(OrderKey("c0"), OrderKey("c1", descending=True)))
    types = ["int", "int"]
    is_sorted = all((a[0], -a[1]) <= (b[0], -b[1]) for a, b in pairwise(rows))
    difference = compare_tables(build(types, sorted(rows)), build(types, rows), rules)
    assert (difference is None) == is_sorted


@pytest.mark.parametrize("noise", [(-0.001, 0.001), (-0.9, 0.9), (0.85, 0.95)])
def test_a_crowd_of_noisy_rows_is_matched_with_few_comparisons(noise):
    count, tried = 1500, []
    random = np.random.default_rng(0)
    expected = random.uniform(0, 4, (count, 3))
    points = np.vstack([expected, expected[::-1] + random.uniform(*noise, (count, 3))])
    points[-1] = 9

    def alike(one, other):
        tried.append(one)
        return np.abs(points[one] - points[other]).max() <= 1

    space = Space(points, np.ones_like(points))
    missing, extra = unmatched([*range(count)], [*range(count, 2 * count)], alike, space)
    assert (len(missing), extra) == (1, [2 * count - 1])
    assert len(tried) < 20 * count


@seeded
@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=8, max_size=24))
def test_matching_is_largest_for_any_relation(edges):
    def alike(one, other):
        return (one, other) in edges

    missing, extra = unmatched(
        [*range(8)], [*range(8)], alike, Space(np.zeros((8, 1)), np.ones((8, 1)))
    )
    assert len(missing) == len(extra) == 8 - most_pairs(range(8), range(8), alike)
