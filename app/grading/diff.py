"""Pair the rows that differ by their key, and mark the cells."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, islice

import pyarrow as pa

from app.feedback.patterns import Change, Mismatch, Row, name_pattern
from app.grading.arrow_types import readable
from app.grading.compare import Difference
from app.grading.compare_values import code_values
from app.grading.report import DiffCell, DiffRow, TableDiff, TextPart
from app.grading.views import table_view

ROWS_SHOWN = 20
_ROWS_STUDIED = 500
_KEYS_TRIED = 60
_LONGEST_CELL = 300
_STAND_INS = {" ": ("␣", "space"), "\t": ("⇥", "tab"), "\n": ("↵", "line break")}
_STRAY_SPACES = re.compile(r"\A +| {2,}| \Z")


def table_diff(
    expected: pa.Table, difference: Difference, inputs: Mapping[str, pa.Table]
) -> TableDiff | None:
    if difference.missing is None and difference.extra is None:
        return None
    nothing = expected.slice(0, 0)
    lacking, surplus = difference.missing or nothing, difference.extra or nothing
    wanted, missing, extra = _texts(expected), _texts(lacking), _texts(surplus)
    key, pairs = _best_pairing(expected.schema, wanted, missing, extra)
    changes = _changes(lacking, surplus, missing, extra, pairs)
    paired = set(pairs.values())
    mismatch = Mismatch(
        names=expected.column_names,
        key=key,
        wanted=wanted,
        changes=changes,
        missing=[row for at, row in enumerate(missing) if at not in pairs],
        extra=[row for at, row in enumerate(extra) if at not in paired],
    )
    # "Every" may be said only of rows that were all looked at.
    whole = all(t.num_rows <= _ROWS_STUDIED for t in (expected, surplus))
    sources = [
        (rows.column_names, _texts(rows))
        for rows in inputs.values()
        if rows.num_rows <= _ROWS_STUDIED
    ]
    return TableDiff(
        columns=table_view(expected, 0).columns,
        key=tuple(expected.column_names[place] for place in key),
        rows=tuple(islice(_rows(mismatch), ROWS_SHOWN)),
        changed=len(pairs),
        missing=lacking.num_rows - len(pairs),
        extra=surplus.num_rows - len(pairs),
        same=expected.num_rows - lacking.num_rows,
        pattern=name_pattern(mismatch, sources) if whole else None,
    )


def _texts(table: pa.Table) -> Sequence[Row]:
    return table_view(table, _ROWS_STUDIED).rows


def _best_pairing(
    schema: pa.Schema, wanted: Sequence[Row], missing: Sequence[Row], extra: Sequence[Row]
) -> tuple[tuple[int, ...], dict[int, int]]:
    """The key that tells the expected rows apart and pairs the most. Earlier columns win ties."""
    if len(wanted) == len(missing) == len(extra) == 1:
        return (), {0: 0}
    # A measure may happen to be unique, but it does not say which row this is.
    places = [
        place
        for place, kind in enumerate(schema.types)
        if place == 0 or not (pa.types.is_floating(kind) or pa.types.is_decimal(kind))
    ]
    keys = (key for size in (1, 2, 3) for key in combinations(places, size))
    best: tuple[tuple[int, ...], dict[int, int]] = (), {}
    for key in islice(keys, _KEYS_TRIED):
        if len({tuple(row[place] for place in key) for row in wanted}) < len(wanted):
            continue
        waiting = {_loosely(row, key): at for at, row in enumerate(missing)}
        pairs = {}
        for at, row in enumerate(extra):
            if (partner := waiting.pop(_loosely(row, key), None)) is not None:
                pairs[partner] = at
        if len(pairs) > len(best[1]):
            best = key, dict(sorted(pairs.items()))
        if 0 in key and pairs:
            break
    return best


def _loosely(row: Row, key: Iterable[int]) -> Row:
    """So that a key with a stray space or the wrong case still finds its row."""
    return tuple((text := row[place]) and text.strip().casefold() for place in key)


def _changes(
    lacking: pa.Table,
    surplus: pa.Table,
    missing: Sequence[Row],
    extra: Sequence[Row],
    pairs: Mapping[int, int],
) -> list[Change]:
    if not pairs:
        return []
    ones, others = lacking.take(list(pairs)), surplus.take(list(pairs.values()))
    # By the comparator's own rules, so that 1.0 beside 1.00 is not marked.
    coded = [
        code_values(readable(one), readable(other))
        for one, other in zip(ones.columns, others.columns, strict=True)
    ]
    return [
        Change(
            missing[one],
            extra[other],
            tuple(place for place, each in enumerate(coded) if not each.same(at, len(pairs) + at)),
        )
        for at, (one, other) in enumerate(pairs.items())
    ]


def _rows(mismatch: Mismatch) -> Iterator[DiffRow]:
    for wanted, given, places in mismatch.changes:
        yield DiffRow(
            status="changed", expected=_cells(wanted, places), actual=_cells(given, places)
        )
    for row in mismatch.missing:
        yield DiffRow(status="missing", expected=_cells(row))
    for row in mismatch.extra:
        yield DiffRow(status="extra", actual=_cells(row))


def _cells(row: Row, differing: Sequence[int] = ()) -> tuple[DiffCell, ...]:
    return tuple(_cell(text, place in differing) for place, text in enumerate(row))


def _cell(text: str | None, differs: bool) -> DiffCell:
    if text is None:
        return DiffCell(text=None, differs=differs)
    parts = _parts(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")
    return DiffCell(
        text="".join(part.text for part in parts),
        differs=differs,
        parts=parts if any(part.invisible for part in parts) else (),
    )


def _parts(text: str) -> tuple[TextPart, ...]:
    if not text:
        return (TextPart(text='""', invisible="empty text"),)
    stray = {at for run in _STRAY_SPACES.finditer(text) for at in range(*run.span())}
    if text.endswith(" "):
        stray.update(range(len(text.rstrip(" ")), len(text)))

    def shown(at: int) -> tuple[str, str | None]:
        character = text[at]
        if character.isprintable() and at not in stray:
            return character, None
        name = unicodedata.name(character, "control character").lower()
        return _STAND_INS.get(character, (f"⟨U+{ord(character):04X}⟩", name))

    runs = groupby(map(shown, range(len(text))), key=lambda pair: pair[1])
    return tuple(
        TextPart(text="".join(piece for piece, _ in run), invisible=name) for name, run in runs
    )
