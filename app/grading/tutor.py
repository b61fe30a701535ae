"""Explain what went wrong. This starts once the verdict is settled, and cannot change it."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.content.models import Exercise
from app.feedback.diagnosis import diagnose
from app.feedback.findings import from_finding
from app.feedback.problem import Problem
from app.feedback.silent import silent_mistakes
from app.grading.advice import advisory
from app.grading.answers import AnswerKey, result_of
from app.grading.compare import Difference, compare_tables
from app.grading.counterexample import Shrinker, Witness
from app.grading.diff import ROWS_SHOWN, table_diff
from app.grading.endings import bad_ending
from app.grading.execution import Execution, Runner, Task
from app.grading.inputs import CaseInputs, case_inputs, rows_of
from app.grading.known_mistakes import KnownMistakes
from app.grading.program import Program
from app.grading.report import Counterexample, NamedTable, Report
from app.grading.views import table_view
from app.sandbox.protocol import Finding

_MATCHING_SECONDS = 30
_SHRINKING_SECONDS = 10
_EXAMINING_SECONDS = 10
_MOST_WARNINGS = 6
# These can be right by luck, so they are worth naming even on rows where the answer is right.
_LUCKY = {"any_row_kept", "numbers_as_text", "union_by_position", "rename_missing"}


@dataclass(frozen=True, slots=True)
class Submission:
    exercise: Exercise
    key: AnswerKey
    program: Program
    executions: Sequence[Execution]  # one for each case, or only the first if it ended badly
    cancel: threading.Event | None


class Tutor:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._known = KnownMistakes(runner)

    def review(self, task: Task, execution: Execution, report: Report) -> Report:
        """For every Run and Submit: explains the error, and warns of what is never intended."""
        if report.verdict not in ("passed", "error"):
            return report
        program, finished = task.program, execution.finished
        error, warnings = report.error, []
        with advisory(_EXAMINING_SECONDS, task.cancel) as stop:
            warnings += silent_mistakes(
                program.source, program.language, finished, notebook=program.notebook
            )
            findings = finished.findings
            if error is not None:
                error = _diagnosed(error, program, execution, task.cases[0])
                if "Renamed" in program.source and "no column" in error.message and not findings:
                    findings = self._examine(task, stop).finished.findings
                error = _traced_to_rename(error, findings)
            warnings += (from_finding(each) for each in findings if each.kind == "rename_missing")
        if error is report.error and not warnings:
            return report
        # A warning that the error has just given again is noise.
        others = (each for each in warnings if not (error and each.line == error.line))
        return report.model_copy(update={"error": error, "warnings": _merged(others)})

    def explain(self, submission: Submission, report: Report) -> Report:
        """For a Submit whose output is wrong, or which raised."""
        exercise, key, program = submission.exercise, submission.key, submission.program
        known, found, example = None, [], None
        with advisory(_MATCHING_SECONDS, submission.cancel) as stop:
            known = self._known.message_for(exercise, key, program, submission.executions, stop)
        cases = list(report.cases)
        if cases and not cases[0].passed:
            with advisory(_EXAMINING_SECONDS, submission.cancel) as stop:
                actual = result_of(submission.executions[0])
                witness = Witness(rows_of(key.inputs[0]), key.expected[0], actual)
                if difference := _difference(witness, exercise):
                    diff = table_diff(witness.expected, difference, witness.rows)
                    cases[0] = cases[0].model_copy(update={"diff": diff})
                found = self._suspects(submission, key.inputs[0], difference, stop)
        elif cases and exercise.open and (shrunk := self._shrink(submission, report)):
            example, witness = shrunk
            with advisory(_EXAMINING_SECONDS, submission.cancel) as stop:
                inputs = case_inputs(exercise.tables, witness.rows, {})
                if witness.actual is None:
                    error = self._error_on(inputs, program, stop)
                    example = example.model_copy(update={"error": error})
                else:
                    difference = _difference(witness, exercise)
                    found = self._suspects(submission, inputs, difference, stop)
        elif cases:
            with advisory(_EXAMINING_SECONDS, submission.cancel) as stop:
                found = self._suspects(submission, key.inputs[0], None, stop)
        warned = {warning.line for warning in report.warnings}
        likely = (from_finding(each) for each in found if each.line not in warned)
        warnings = _merged([*filter(None, [known]), *report.warnings, *likely])
        return report.model_copy(
            update={"warnings": warnings, "cases": tuple(cases), "counterexample": example}
        )

    def _examine(self, task: Task, stop: threading.Event) -> Execution:
        return self._runner.execute(
            replace(task, cases=task.cases[:1], hidden=True, cancel=stop, examine="rows")
        )

    def _suspects(
        self,
        submission: Submission,
        inputs: CaseInputs,
        difference: Difference | None,
        stop: threading.Event,
    ) -> list[Finding]:
        """`inputs` must be rows that the learner may see, since findings count and name them."""

        def findings(program: Program) -> Sequence[Finding]:
            if program.language != "python":
                return ()
            return self._examine(Task(program, [inputs], "grading"), stop).finished.findings

        own = [each for each in findings(submission.program) if _could_explain(each, difference)]
        if not own or "python" not in submission.exercise.solutions:
            return own
        # What the model solution does too is intended.
        model = findings(Program(submission.exercise.solutions["python"]))
        return [each for each in own if not any(_same(each, other) for other in model)]

    def _error_on(
        self, inputs: CaseInputs, program: Program, stop: threading.Event
    ) -> Problem | None:
        execution = self._runner.execute(Task(program, [inputs], "grading", cancel=stop))
        ending = bad_ending(execution, program, self._runner.limits, needs_result=True)
        return ending and _diagnosed(ending[1], program, execution, inputs)

    def _shrink(
        self, submission: Submission, report: Report
    ) -> tuple[Counterexample, Witness] | None:
        exercise, key = submission.exercise, submission.key
        # Files cannot be cut down or shown as rows, so a case that has any is passed over.
        failed = [
            at for at, case in enumerate(report.cases) if not (case.passed or key.inputs[at].files)
        ]
        if not failed:
            return None
        with advisory(_SHRINKING_SECONDS, submission.cancel) as stop:
            at = min(failed, key=lambda at: sum(map(len, rows_of(key.inputs[at]).values())))
            actual = result_of(submission.executions[at])
            start = Witness(rows_of(key.inputs[at]), key.expected[at], actual)
            shrinker = Shrinker(self._runner, exercise, submission.program, key.inputs[0], start)
            # However shrinking ends, the rows that it had reached are shown.
            with advisory(_SHRINKING_SECONDS, submission.cancel):
                shrinker.shrink(stop)
            witness = shrinker.witness
            difference = _difference(witness, exercise)
            return Counterexample(
                case_id=report.cases[at].id,
                description=report.cases[at].description,
                inputs=tuple(
                    NamedTable(name=name, table=table_view(rows, ROWS_SHOWN))
                    for name, rows in witness.rows.items()
                ),
                expected=table_view(witness.expected, ROWS_SHOWN),
                actual=None if witness.actual is None else table_view(witness.actual, ROWS_SHOWN),
                message=difference and difference.message,
                diff=difference and table_diff(witness.expected, difference, witness.rows),
                minimal=shrinker.minimal,
            ), witness
        return None


def _difference(witness: Witness, exercise: Exercise) -> Difference | None:
    if witness.actual is None:
        return None
    return compare_tables(witness.expected, witness.actual, exercise.comparison)


def _diagnosed(
    error: Problem, program: Program, execution: Execution, inputs: CaseInputs
) -> Problem:
    columns = [name for rows in rows_of(inputs).values() for name in rows.column_names]
    return diagnose(
        error, program.source, program.language, execution.finished, execution.failure, columns
    )


def _traced_to_rename(error: Problem, findings: Iterable[Finding]) -> Problem:
    for each in findings:
        new_name = each.names[1] if each.kind == "rename_missing" and each.names[1:] else None
        if new_name and f"no column `{new_name}`" in error.message:
            return from_finding(each).model_copy(update={"detail": error.detail})
    return error


def _same(one: Finding, other: Finding) -> bool:
    return one.kind == other.kind and (one.count == other.count or one.names == other.names)


def _could_explain(finding: Finding, difference: Difference | None) -> bool:
    if difference is None:
        return finding.kind in _LUCKY
    if difference.missing is None and difference.extra is None:
        # The columns or the order are wrong, so the rows say nothing yet.
        return finding.kind in ("rename_missing", "numbers_as_text", "union_by_position")
    return finding.kind != "join_dropped" or difference.missing is not None


def _merged(warnings: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(dict.fromkeys(warnings))[:_MOST_WARNINGS]
