"""Each case's input beside both outputs. Hidden rows are in it, so it is for staff alone."""

import threading

from pydantic import BaseModel

from app.content.models import Exercise
from app.grading.answers import result_of, submit_task
from app.grading.compare import compare_tables
from app.grading.diff import table_diff
from app.grading.each_case import per_case
from app.grading.endings import bad_ending
from app.grading.grader import Grader
from app.grading.inputs import rows_of
from app.grading.program import Program
from app.grading.report import Counterexample, NamedTable
from app.grading.views import table_view

_ROWS_SHOWN = 100


class CaseEvidence(Counterexample):
    passed: bool


class Evidence(BaseModel):
    cases: list[CaseEvidence]


def gather(
    grader: Grader, exercise: Exercise, program: Program, cancel: threading.Event
) -> Evidence:
    key, runner = grader.keys.of(exercise), grader.runner
    task = submit_task(exercise, program, key.inputs, cancel=cancel)
    executions = per_case(runner, task, runner.execute(task))
    cases = []
    for case, inputs, expected, execution in zip(
        (exercise.visible_case, *exercise.hidden_cases),
        key.inputs,
        key.expected,
        executions,
        strict=True,
    ):
        rows, actual = rows_of(inputs), result_of(execution)
        difference = error = None
        if actual is not None:
            difference = compare_tables(expected, actual, exercise.comparison)
        elif ending := bad_ending(execution, program, runner.limits, needs_result=False):
            error = ending[1]
        cases.append(
            CaseEvidence(
                case_id=case.id,
                description=case.description,
                passed=actual is not None and difference is None,
                inputs=tuple(
                    NamedTable(name=name, table=table_view(table, _ROWS_SHOWN))
                    for name, table in rows.items()
                ),
                expected=table_view(expected, _ROWS_SHOWN),
                actual=None if actual is None else table_view(actual, _ROWS_SHOWN),
                error=error,
                message=difference and difference.message,
                diff=difference and table_diff(expected, difference, rows),
            )
        )
        if execution.stop:  # each further case would run into the same limit
            break
    return Evidence(cases=cases)
