"""Recognise a submission that behaves like one of an exercise's known wrong answers."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from app.content.models import Comparison, Exercise, WrongAnswer
from app.feedback.problem import Problem
from app.grading.answers import AnswerKey, result_of, submit_task
from app.grading.compare import compare_tables
from app.grading.each_case import per_case
from app.grading.execution import Execution, Runner
from app.grading.program import Program


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a program did on one case."""

    passed: bool
    table: pa.Table | None
    error: tuple[str | None, ...]  # what tells one error from another, when there is no table


def outcome_of(execution: Execution, expected: pa.Table, rules: Comparison) -> Outcome:
    table = result_of(execution)
    if table is not None:
        return Outcome(compare_tables(expected, table, rules) is None, table, ())
    if execution.stop:
        return Outcome(False, None, ("stopped", None))
    failure, raised = execution.failure, execution.finished.raised
    if failure:
        # Two missing columns are two mistakes, but any division by zero is the same one.
        return Outcome(False, None, (failure.error_class, failure.parameters.get("objectName")))
    if raised:
        return Outcome(False, None, (raised.exception, raised.message))
    return Outcome(False, None, (execution.finished.result_type,))


class KnownMistakes:
    """Runs each wrong answer once, the first time that a submission fails."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._outcomes: dict[tuple[str, str], tuple[str, list[Outcome]]] = {}

    def message_for(
        self,
        exercise: Exercise,
        key: AnswerKey,
        program: Program,
        executions: Sequence[Execution],
        cancel: threading.Event | None,
    ) -> Problem | None:
        """Only the author's fixed words come out, whichever cases made the match."""
        if not exercise.wrong_answers:
            return None
        rules = exercise.comparison
        own = [outcome_of(*pair, rules) for pair in zip(executions, key.expected, strict=False)]
        # Of two wrong answers that behave alike, the one that was copied has the fitting words.
        for wrong in sorted(exercise.wrong_answers, key=lambda each: each.source != program.source):
            known = self._behaviour(exercise, key, wrong, cancel)
            if all(_alike(*pair, rules) for pair in zip(known, own, strict=False)):
                return Problem(message=wrong.message)
        return None

    def _behaviour(
        self, exercise: Exercise, key: AnswerKey, wrong: WrongAnswer, cancel: threading.Event | None
    ) -> list[Outcome]:
        version, outcomes = self._outcomes.get((exercise.id, wrong.id), ("", []))
        if not outcomes or version != exercise.version:
            program = Program(wrong.source, wrong.language)
            task = submit_task(exercise, program, key.inputs, hidden=True, cancel=cancel)
            executions = per_case(self._runner, task, self._runner.execute(task))
            outcomes = []
            for execution, expected in zip(executions, key.expected, strict=True):
                outcomes.append(outcome_of(execution, expected, exercise.comparison))
                if outcomes[0].table is None:
                    break  # as a submission's grading does
            self._outcomes[exercise.id, wrong.id] = exercise.version, outcomes
        return outcomes


def _alike(known: Outcome, own: Outcome, rules: Comparison) -> bool:
    if known.passed or own.passed:
        return known.passed == own.passed
    if known.table is None or own.table is None:
        return known.error == own.error
    names = {name.lower() for name in known.table.column_names}
    arrays = tuple(name for name in rules.unordered_arrays if name.lower() in names)
    loose = replace(rules, order_by=(), unordered_arrays=arrays)
    return compare_tables(known.table, own.table, loose) is None
