"""Pairs the columns of two tables by name, and checks that their types can be compared."""

from collections import Counter

import pyarrow as pa

from app.content.models import Comparison
from app.feedback.phrases import listed
from app.grading.arrow_types import is_list, is_number, is_variant, type_name


def partners(expected: list[str], actual: list[str]) -> list[int] | None:
    """For each expected name, its place among the actual ones. None unless all pair up."""
    if expected == actual:
        return list(range(len(expected)))
    if sorted(map(str.lower, expected)) != sorted(map(str.lower, actual)):
        return None
    # Names that differ only in case are distinct columns, so the exact spelling goes first.
    exact = sorted(expected) == sorted(actual)
    places: dict[str, list[int]] = {}
    for place, name in enumerate(actual):
        places.setdefault(name if exact else name.lower(), []).append(place)
    return [places[name if exact else name.lower()].pop(0) for name in expected]


def explain_names(expected: list[str], actual: list[str]) -> str:
    wanted, given = Counter(map(str.lower, expected)), Counter(map(str.lower, actual))
    sentences = []
    for name in {name.lower(): name for name in actual}.values():
        count, due = given[name.lower()], wanted[name.lower()]
        if due and count != due:
            sentences.append(f"The column `{name}` appears {_times(count)}, not {_times(due)}.")
    if absent := [name for name in expected if name.lower() not in given]:
        sentences.append(f"Your result lacks the {_columns(absent)}.")
    if surplus := [name for name in actual if name.lower() not in wanted]:
        sentences.append(f"It should not have the {_columns(surplus)}.")
    if surplus and not absent:
        sentences[-1] = sentences[-1].replace("It", "Your result", 1)
    return " ".join(sentences)


def column_problem(
    expected: pa.Schema, actual: pa.Schema, places: list[int], rules: Comparison
) -> str | None:
    if rules.column_order and places != sorted(places):
        return f"The columns are in the wrong order. They should be {listed(expected.names)}."
    for wanted, place in zip(expected, places, strict=True):
        given = actual.field(place)
        if rules.exact_names and given.name != wanted.name:
            return f"The column `{given.name}` should be spelt `{wanted.name}`."
        if not _comparable(wanted.type, given.type, rules):
            return (
                f"The column `{given.name}` should be of type {type_name(wanted.type)}, "
                f"but it is {type_name(given.type)}."
            )
    return None


def _comparable(wanted: pa.DataType, given: pa.DataType, rules: Comparison) -> bool:
    if wanted == given:
        return True
    if pa.types.is_null(wanted) or pa.types.is_null(given):
        # A bare null has no type of its own; the values decide.
        return not rules.exact_types
    if is_list(wanted) and is_list(given):
        return _comparable(wanted.value_type, given.value_type, rules)
    if pa.types.is_map(wanted) and pa.types.is_map(given):
        return _comparable(wanted.key_type, given.key_type, rules) and _comparable(
            wanted.item_type, given.item_type, rules
        )
    if all(pa.types.is_struct(kind) and not is_variant(kind) for kind in (wanted, given)):
        places = partners(wanted.names, given.names)
        return places is not None and not column_problem(
            pa.schema(wanted), pa.schema(given), places, rules
        )
    if is_number(wanted) and is_number(given) and not rules.exact_types:
        return True
    return type_name(wanted) == type_name(given)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _columns(names: list[str]) -> str:
    return f"column{'s' * (len(names) > 1)} {listed(names)}"
