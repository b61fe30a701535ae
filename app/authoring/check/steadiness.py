"""Proves that an exercise's expected rows are the same whenever, and however, they are made."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from app.connect.arrow import from_stream
from app.content.exercises import SUFFIXES
from app.content.models import Case, Comparison, Exercise, Generator
from app.content.problems import CourseProblem
from app.grading.answers import AnswerKey, result_of
from app.grading.compare import compare_tables
from app.grading.each_case import per_case
from app.grading.execution import Task
from app.grading.grader import Grader
from app.grading.inputs import CaseInputs, case_inputs, scrambled
from app.grading.program import Program

# Two runs on one day agree about today's date, so the clock is looked for in the source.
_CLOCK = re.compile(
    r"\b(current_(date|timestamp|time)\b|localtimestamp\b|(curdate|now|utcnow|today)\s*\("
    r"|unix_timestamp\(\s*\)|time\.time\()",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(^|\s)(#|--).*")
_SMALL_CASE_ROWS = 200
_LARGE_CASE_ROWS = 20_000


@dataclass(frozen=True, slots=True)
class _Trial:
    case: Case
    inputs: CaseInputs
    expected: pa.Table | None  # None where the trials of a case need only agree with each other


def problems(
    grader: Grader,
    exercise: Exercise,
    key: AnswerKey,
    seen_generators: set[Generator],
    cancel: threading.Event,
) -> Iterator[CourseProblem]:
    cases = (exercise.visible_case, *exercise.hidden_cases)
    for case, inputs in zip(cases, key.inputs, strict=True):
        yield from _unseeded_generators(grader, exercise, case, inputs, seen_generators)
    trials = [
        trial
        for case, inputs, expected in zip(cases, key.inputs, key.expected, strict=True)
        for trial in _trials(exercise, case, inputs, expected)
    ]
    for language, source in exercise.solutions.items():
        file = f"exercises/{exercise.id}/solution{SUFFIXES[language]}"
        if clock := list(_clock_readings(file, source)):
            yield from clock
            return
    # Only the first solution gives the expected rows. The others are graded against them.
    language, source = next(iter(exercise.solutions.items()))
    inputs_tried = [trial.inputs for trial in trials]
    task = Task(Program(source, language), inputs_tried, "grading", hidden=True, cancel=cancel)
    executions = per_case(grader.runner, task, grader.runner.execute(task))
    first_results: dict[Case, pa.Table] = {}
    for trial, execution in zip(trials, executions, strict=True):
        actual = result_of(execution)
        expected = (
            first_results.setdefault(trial.case, actual)
            if trial.expected is None
            else trial.expected
        )
        if actual is None or compare_tables(expected, actual, exercise.comparison):
            yield CourseProblem(
                f"exercises/{exercise.id}/solution{SUFFIXES[language]}",
                1,
                f"In the case `{trial.case.id}`, the result changes when the same rows come in "
                "another order and other partitions. Look for ties under a limit or a window, "
                "`first`, `dropDuplicates`, `collect_list`, a sample or a random number.",
            )
            return


def _clock_readings(file: str, source: str) -> Iterator[CourseProblem]:
    for number, line in enumerate(source.splitlines(), 1):
        if call := _CLOCK.search(_COMMENT.sub("", line)):
            name = call[0].rstrip("( )")
            yield CourseProblem(file, number, f"`{name}` reads the clock. Use a fixed date.")


def _tables(inputs: CaseInputs) -> dict[str, pa.Table]:
    return {table.name: from_stream(inputs.streams[table.digest]) for table in inputs.tables}


def _unseeded_generators(
    grader: Grader, exercise: Exercise, case: Case, inputs: CaseInputs, seen: set[Generator]
) -> Iterator[CourseProblem]:
    new = {
        name: rows
        for name, rows in case.rows.items()
        if isinstance(rows, Generator) and rows not in seen
    }
    if not new:
        return
    seen.update(new.values())
    first, second = _tables(inputs), _tables(grader.keys.inputs(exercise, case))
    for name, generator in new.items():
        yield from _clock_readings(generator.file, generator.source)
        if compare_tables(first[name], second[name], Comparison()):
            yield CourseProblem(generator.file, 1, "It gives other rows each time. Seed it.")


def _trials(
    exercise: Exercise, case: Case, inputs: CaseInputs, expected: pa.Table
) -> Iterator[_Trial]:
    """Reversing swaps every tie. Partitions are cut in order, so shuffling regroups the rows."""
    tables = _tables(inputs)
    longest = max(map(len, tables.values()), default=0)

    def trial(rows: dict[str, pa.Table], answer: pa.Table | None) -> _Trial:
        return _Trial(case, case_inputs(exercise.tables, rows, inputs.files), answer)

    if longest > _LARGE_CASE_ROWS:
        # A part stands in for the whole, since Spark would have to hold a second copy.
        tables = {name: rows[:_LARGE_CASE_ROWS] for name, rows in tables.items()}
        yield trial(tables, None)
        yield trial({name: _reversed(rows) for name, rows in tables.items()}, None)
        return
    yield trial({name: _reversed(rows) for name, rows in tables.items()}, expected)
    if 2 < longest <= _SMALL_CASE_ROWS:
        yield trial({name: scrambled(rows, name) for name, rows in tables.items()}, expected)


def _reversed(rows: pa.Table) -> pa.Table:
    return rows[::-1] if len(rows) else rows
