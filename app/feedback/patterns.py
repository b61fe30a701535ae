"""Say in one sentence what all the wrong rows have in common, if they have anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, DecimalException
from typing import NamedTuple

Row = tuple[str | None, ...]
Source = tuple[Sequence[str], Sequence[Row]]  # an input table's names and rows


class Change(NamedTuple):
    wanted: Row
    given: Row
    places: tuple[int, ...]  # of the cells that differ


@dataclass(frozen=True, slots=True)
class Mismatch:
    names: Sequence[str]
    key: tuple[int, ...]
    wanted: Sequence[Row]  # the whole expected table
    changes: Sequence[Change]
    missing: Sequence[Row]
    extra: Sequence[Row]


def name_pattern(mismatch: Mismatch, sources: Sequence[Source]) -> str | None:
    sentences = [*_of_changes(mismatch, sources)]
    if mismatch.missing:
        sentences += _shared(mismatch, mismatch.missing, "missing")
    if mismatch.extra and set(mismatch.extra) <= set(mismatch.wanted):
        sentences.append("Every extra row is a repeat of a right one.")
    elif mismatch.extra:
        sentences += _shared(mismatch, mismatch.extra, "extra")
    return " ".join(sentences[:3]) or None


def _shared(mismatch: Mismatch, rows: Sequence[Row], word: str) -> list[str]:
    """A value that all these rows have, and no other expected row has."""
    others = set(mismatch.wanted) - set(rows)
    for place, name in enumerate(mismatch.names):
        value, *more = {row[place] for row in rows}
        if more or not others or any(row[place] == value for row in others):
            continue
        if value is None:
            return [f"In every {word} row, `{name}` is null."]
        if len(rows) > 1 and value.isprintable() and 0 < len(value) < 40:
            return [f"In every {word} row, `{name}` is {value}."]
    return []


def _of_changes(mismatch: Mismatch, sources: Sequence[Source]) -> Iterator[str]:
    changes, names = mismatch.changes, mismatch.names
    places = sorted({place for change in changes for place in change.places})
    if len(places) == 2:
        one, other = places
        if all((w[one], w[other]) == (g[other], g[one]) for w, g, _ in changes):
            yield f"The values of `{names[one]}` and `{names[other]}` have changed places."
            return
    for place in places:
        wrong = [change for change in changes if place in change.places]
        how = _how([(change.wanted[place], change.given[place]) for change in wrong])
        if cause := _null_behind(mismatch, wrong, sources):
            yield f"`{names[place]}` {how or 'is wrong'} exactly where a `{cause}` is null."
        elif how:
            yield f"Wherever `{names[place]}` is wrong, it {how}."


def _how(cells: Sequence[tuple[str | None, str | None]]) -> str | None:
    if all(given is None for _, given in cells):
        return "is null"
    if all(wanted is None for wanted, _ in cells):
        return "has a value in place of null"
    texts = [(wanted, given) for wanted, given in cells if wanted is not None and given is not None]
    if all(_visible(wanted) == _visible(given) for wanted, given in texts):
        how: str | None = "differs only in spaces or invisible characters"
    elif all(_visible(wanted).casefold() == _visible(given).casefold() for wanted, given in texts):
        how = "differs in upper and lower case"
    else:
        try:
            how = _how_numbers([(Decimal(wanted), Decimal(given)) for wanted, given in texts])
        except DecimalException:
            how = None
    if len(texts) == len(cells):
        return how
    nulls_given = texts and all(wanted is not None for wanted, _ in cells)
    return f"{how} or null" if nulls_given and how and how.startswith("is too") else None


def _visible(text: str) -> str:
    return "".join(each for each in text if each.isprintable() and not each.isspace())


def _how_numbers(pairs: Sequence[tuple[Decimal, Decimal]]) -> str | None:
    # Text such as 1e999999 is a number too, and would be slow to work with.
    if not all(n.is_finite() and abs(n.adjusted()) < 40 for pair in pairs for n in pair):
        return None
    if all(_rounds_to(wanted, given) for wanted, given in pairs):
        return "has lost decimal places"
    if all(_rounds_to(given, wanted) for wanted, given in pairs):
        return "has more decimal places than it should"
    if len(pairs) > 1 and all(wanted for wanted, _ in pairs):
        ratio, *more = {round(given / wanted, 6) for wanted, given in pairs}
        if not more and ratio and len({wanted for wanted, _ in pairs}) > 1:
            return f"is {ratio.normalize():f} times what it should be"
    gap, *more = {given - wanted for wanted, given in pairs}
    by = f" by {abs(gap).normalize():f}" if len(pairs) > 1 and not more else ""
    if all(given > wanted for wanted, given in pairs):
        return f"is too high{by}"
    return f"is too low{by}" if all(given < wanted for wanted, given in pairs) else None


def _rounds_to(fine: Decimal, coarse: Decimal) -> bool:
    fine_places, places = (max(-int(n.normalize().as_tuple().exponent), 0) for n in (fine, coarse))
    return places < fine_places and abs(fine - coarse) <= Decimal(5).scaleb(-places - 1)


def _null_behind(mismatch: Mismatch, wrong: Sequence[Change], sources: Sequence[Source]) -> str:
    """An input column that has nulls under the keys of the wrong rows, and under no others."""
    key_names = [mismatch.names[place] for place in mismatch.key]
    failing = {tuple(change.wanted[place] for place in mismatch.key) for change in wrong}
    known = {tuple(row[place] for place in mismatch.key) for row in mismatch.wanted}
    if not key_names or failing == known:
        return ""
    for names, rows in sources:
        if not set(key_names) <= set(names):
            continue
        key = [names.index(name) for name in key_names]
        for place, name in enumerate(names):
            with_null = {tuple(row[at] for at in key) for row in rows if row[place] is None}
            if with_null & known == failing:
                return name
    return ""
