"""Pair sample rows from before and after a step, to show which partition each went to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from app.connect.arrow import from_stream
from app.engine.xray_protocol import Placed
from app.grading.views import table_view
from app.xray.models import Move, MovedRow

_MOST_ROWS = 24
_MOST_PARTITIONS = 6
_LONGEST_CELL = 60
Cells = tuple[str | None, ...]
Link = tuple[int, int | None]  # a row before, and its row after if it has one


@dataclass(frozen=True, slots=True)
class Sample:
    table: pa.Table
    partitions: Sequence[int]
    rows: Sequence[Cells]
    total_rows: int

    @classmethod
    def of(cls, placed: Placed) -> Self:
        stamped = from_stream(placed.stream)
        table = stamped.remove_column(0)
        rows = table_view(table, table.num_rows).rows
        return cls(table, stamped[0].to_pylist(), rows, placed.total_rows)

    @property
    def complete(self) -> bool:
        return len(self.rows) == self.total_rows

    def values(self, columns: Sequence[int]) -> list[Cells]:
        return [tuple(row[at] for at in columns) for row in self.rows]


def through_shuffle(before: Sample, after: Sample) -> list[Link]:
    """A shuffle changes no row, so equal rows are the same row."""
    waiting = defaultdict(list)
    for at, row in enumerate(after.rows):
        waiting[row].append(at)
    return [(at, waiting[row].pop()) for at, row in enumerate(before.rows) if waiting[row]]


def through_step(before: Sample, after: Sample, kept: Collection[str], merges: bool) -> list[Link]:
    """Rows are known by the columns that the step kept. With `merges`, many rows make one."""
    shared = [name for name in before.table.column_names if name in kept]
    old, new = (
        side.values([side.table.column_names.index(name) for name in shared])
        for side in (before, after)
    )
    if not shared and not merges:
        same_places = before.partitions == after.partitions
        return [(at, at) for at in range(len(old))] if same_places else []
    alike = defaultdict(list)
    for at, values in enumerate(old):
        alike[values].append(at)
    uses: Counter[int] = Counter()
    links: list[Link] = []
    for target, values in enumerate(new):
        near = [at for at in alike[values] if before.partitions[at] == after.partitions[target]]
        if sources := near or alike[values]:
            for source in sources if merges else [min(sources, key=uses.__getitem__)]:
                uses[source] += 1
                links.append((source, target))
    # A row that is missing from a partial sample may not have been dropped.
    dropped = [(at, None) for at in range(len(old)) if after.complete and not uses[at]]
    return sorted([*links, *dropped], key=lambda link: link[0])


def through_union(inputs: Sequence[Sample], after: Sample) -> list[list[Link]]:
    if list(after.rows) != [row for each in inputs for row in each.rows]:
        return []
    targets = iter(range(len(after.rows)))
    return [[(at, next(targets)) for at in range(len(each.rows))] for each in inputs]


def stay(before: Sample, after: Sample, links: list[Link]) -> bool:
    return all(
        target is None or before.partitions[source] == after.partitions[target]
        for source, target in links
    )


def move(
    before: Sample, after: Sample, links: list[Link], key: Sequence[int], title: str, shuffled: bool
) -> Move:
    names, keys = before.table.column_names, before.values(key)
    by_source = defaultdict(list)
    for source, target in links:
        by_source[before.partitions[source]].append((source, target))
    groups = list(by_source.values())[:_MOST_PARTITIONS]
    rows = (
        MovedRow(
            row=source,
            cells=tuple(cell and cell[:_LONGEST_CELL] for cell in before.rows[source]),
            key=", ".join("NULL" if v is None else v for v in keys[source])[:_LONGEST_CELL],
            source=before.partitions[source],
            target=None if target is None else after.partitions[target],
        )
        for group in groups
        for source, target in group[: _MOST_ROWS // len(groups)]
    )
    return Move(
        title=title,
        shuffled=shuffled,
        columns=tuple(names),
        key=tuple(names[at] for at in key),
        rows=tuple(rows),
        total_rows=before.total_rows,
    )


def telling_column(sample: Sample, preferred: Collection[str]) -> list[int]:
    """What to colour rows by when the step has no key of its own."""

    def dullness(at: int) -> tuple[bool, bool, int]:
        variety = len(set(sample.values([at])))
        return sample.table.column_names[at] not in preferred, variety < 2, variety

    return sorted(range(sample.table.num_columns), key=dullness)[:1]
