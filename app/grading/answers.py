"""An exercise's inputs and expected rows, worked out once by running its solution."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from app.connect.arrow import from_stream
from app.content.models import Case, Exercise, Generator
from app.engine.protocol import Rows
from app.grading.each_case import per_case
from app.grading.execution import Execution, Runner, Task
from app.grading.inputs import CaseInputs, case_inputs, scrambled
from app.grading.program import Program
from app.limits import PlatformFault

_NO_INPUTS = CaseInputs((), {}, {})


@dataclass(frozen=True, slots=True)
class AnswerKey:
    version: str
    inputs: tuple[CaseInputs, ...]  # the visible case comes first
    expected: tuple[pa.Table, ...]


class AnswerKeys:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._keys: dict[str, AnswerKey] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def has(self, exercise: Exercise) -> bool:
        key = self._keys.get(exercise.id)
        return key is not None and key.version == exercise.version

    def of(self, exercise: Exercise) -> AnswerKey:
        with self._locks[exercise.id]:
            if not self.has(exercise):
                self._keys[exercise.id] = self._work_out(exercise)
            return self._keys[exercise.id]

    def inputs(self, exercise: Exercise, case: Case) -> CaseInputs:
        rows = {
            name: scrambled(self._rows(exercise, source), f"{exercise.id}/{case.id}/{name}")
            for name, source in case.rows.items()
        }
        return case_inputs(exercise.tables, rows, case.files)

    def _work_out(self, exercise: Exercise) -> AnswerKey:
        cases = (exercise.visible_case, *exercise.hidden_cases)
        inputs = tuple(self.inputs(exercise, case) for case in cases)
        language, source = next(iter(exercise.solutions.items()))
        task = submit_task(exercise, Program(source, language), inputs, hidden=True)
        executions = per_case(self._runner, task, self._runner.execute(task))
        expected = tuple(_table(each, f"The solution of {exercise.id}") for each in executions)
        return AnswerKey(exercise.version, inputs, expected)

    def _rows(self, exercise: Exercise, source: pa.Table | Generator) -> pa.Table:
        if not isinstance(source, Generator):
            return source
        task = Task(Program(source.source), [_NO_INPUTS], "grading", hidden=True)
        rows = _table(self._runner.execute(task), f"A generator of {exercise.id}")
        try:
            return rows.select(source.schema.names).cast(source.schema)
        except (KeyError, pa.ArrowException) as error:
            raise PlatformFault(f"A generator of {exercise.id} does not fit its table.") from error


def submit_task(
    exercise: Exercise, program: Program, cases: Sequence[CaseInputs], **options: Any
) -> Task:
    return Task(program, cases, "grading", any_order=not exercise.comparison.order_by, **options)


def result_of(execution: Execution) -> pa.Table | None:
    output = execution.evaluation and execution.evaluation.output
    return from_stream(output.stream) if isinstance(output, Rows) else None


def _table(execution: Execution, author: str) -> pa.Table:
    table = result_of(execution)
    if table is None:
        # Its error could quote hidden rows, so only the server's log gets it.
        reason = execution.stop or execution.failure or execution.finished.raised
        raise PlatformFault(f"{author} gave no table.") from RuntimeError(repr(reason))
    return table
