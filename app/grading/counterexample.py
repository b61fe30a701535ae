"""Shrink a failing hidden case to a few rows. Only ever for an exercise marked open."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import pyarrow as pa

from app.content.models import Exercise
from app.grading.answers import result_of
from app.grading.compare import compare_tables
from app.grading.each_case import per_case
from app.grading.execution import Execution, Runner, Task
from app.grading.inputs import CaseInputs, case_inputs
from app.grading.program import Program

_MOST_ROUNDS = 12
_CANDIDATES_IN_A_ROUND = 10
_Kept = tuple[tuple[int, ...], ...]  # the row numbers that remain, for each table


@dataclass(frozen=True, slots=True)
class Witness:
    """Inputs on which the learner's answer is known to be wrong."""

    rows: dict[str, pa.Table]
    expected: pa.Table
    actual: pa.Table | None


class Shrinker:
    """`witness` is always a true counterexample, so the work may be stopped at any moment."""

    def __init__(
        self,
        runner: Runner,
        exercise: Exercise,
        program: Program,
        visible: CaseInputs,
        start: Witness,
    ) -> None:
        if not exercise.open:
            raise ValueError("The hidden rows of this exercise are secret.")
        self.witness = start
        self.minimal = False
        self._runner = runner
        self._exercise = exercise
        self._program = program
        self._visible = visible
        self._whole = start.rows

    def shrink(self, cancel: threading.Event) -> None:
        kept: _Kept = tuple(tuple(range(rows.num_rows)) for rows in self._whole.values())
        tried: set[_Kept] = set()
        for _ in range(_MOST_ROUNDS):
            batch: list[_Kept] = []
            for candidate in _smaller(kept):
                if candidate not in tried and candidate not in batch:
                    batch.append(candidate)
                if len(batch) == _CANDIDATES_IN_A_ROUND:
                    break
            if not batch:
                self.minimal = True
                return
            batch.sort(key=lambda each: sum(map(len, each)))
            for candidate, witness in zip(batch, self._try(batch, cancel), strict=True):
                tried.add(candidate)
                if witness is not None:
                    kept, self.witness = candidate, witness
                    break

    def _try(self, batch: Sequence[_Kept], cancel: threading.Event) -> Iterator[Witness | None]:
        exercise = self._exercise
        tables = [
            {
                name: rows.take(pa.array(numbers, pa.int64()))
                for (name, rows), numbers in zip(self._whole.items(), candidate, strict=True)
            }
            for candidate in batch
        ]
        cases = [case_inputs(exercise.tables, rows, {}) for rows in tables]
        language, source = next(iter(exercise.solutions.items()))
        right = self._on_each(Program(source, language), cases, cancel)
        own = self._on_each(self._program, cases, cancel)
        for rows, solved, answered in zip(tables, right, own, strict=True):
            expected, actual = result_of(solved), result_of(answered)
            if expected is None or answered.stop is not None:
                yield None
            elif actual is None or compare_tables(expected, actual, exercise.comparison):
                yield Witness(rows, expected, actual)
            else:
                yield None

    def _on_each(
        self, program: Program, cases: Sequence[CaseInputs], cancel: threading.Event
    ) -> Iterator[Execution]:
        # The visible case leads because it is known to work: then all the rest share one query.
        task = Task(program, [self._visible, *cases], "grading", hidden=True, cancel=cancel)
        return islice(per_case(self._runner, task, self._runner.execute(task)), 1, None)


def _smaller(kept: _Kept) -> Iterator[_Kept]:
    """Bold cuts first. Any two rows that matter share one of the six pairs of quarters."""
    largest_first = sorted(range(len(kept)), key=lambda place: -len(kept[place]))

    def having(place: int, numbers: tuple[int, ...]) -> Iterator[_Kept]:
        if len(numbers) < len(kept[place]):
            yield (*kept[:place], numbers, *kept[place + 1 :])

    for sizes in ((1, 2), (3,)):
        for place in largest_first:
            rows = kept[place]
            quarters = [rows[len(rows) * n // 4 : len(rows) * (n + 1) // 4] for n in range(4)]
            for size in sizes:
                for chosen in combinations(quarters, size):
                    yield from having(place, sum(chosen, ()))
    for place in largest_first:
        for at in range(len(kept[place])):
            yield from having(place, kept[place][:at] + kept[place][at + 1 :])
