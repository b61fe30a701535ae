"""Explain a wrong answer. This starts once the verdict is settled, and cannot change it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from app.content.models import Exercise
from app.feedback.problem import Problem
from app.grading.advice import advisory
from app.grading.answers import AnswerKey
from app.grading.execution import Execution, Runner
from app.grading.known_mistakes import KnownMistakes
from app.grading.program import Program
from app.grading.report import Report

_MATCHING_SECONDS = 30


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

    def explain(self, submission: Submission, report: Report) -> Report:
        warnings: list[Problem] = []
        exercise, key, program = submission.exercise, submission.key, submission.program
        with advisory(_MATCHING_SECONDS, submission.cancel) as stop:
            if known := self._known.message_for(
                exercise, key, program, submission.executions, stop
            ):
                warnings.append(known)
        return report.model_copy(update={"warnings": (*warnings, *report.warnings)})
