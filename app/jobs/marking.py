"""The work of a job: grade one stored submission, or grade one again, and store the result."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from app.classes import attempts, regrades
from app.classes.disclosure import shown_report
from app.classes.withholding import withheld_from
from app.content.models import Course, Exercise
from app.db.database import Database, StorageError
from app.db.tables import Submission, User, now
from app.grading.grader import Grader
from app.grading.report import Problem, Report
from app.grading.steps import Labels
from app.jobs import submissions
from app.limits import Cancelled
from app.operations.totals import count_grade

log = logging.getLogger(__name__)


def grade_submission(
    database: Database,
    grader: Grader,
    course: Course,
    row: Submission,
    cancel: threading.Event,
    *,
    plain: bool = False,
) -> Report:
    """Gives the report as the learner may see it. `plain` says that no assignment bears on it."""
    wait, started = (now() - row.accepted_at).total_seconds(), time.monotonic()
    exercise = course.exercises.get(row.exercise_id)
    if exercise and not plain and row.item_id is None:
        with database() as session:
            withheld = withheld_from(session, session.get(User, row.user_id), exercise.id)
        if withheld.hides(exercise.id):
            # A score that moved with the labels would give the kinds away.
            exercise = replace(exercise, labelled=False)
    report = _grade(grader, exercise, row, cancel)
    try:
        with database.begin() as session:
            version = exercise.version if exercise else None
            if not submissions.store_grade(session, row.id, report, version):
                raise Cancelled
            if row.item_id is not None:
                attempts.record_grade(session, row.id, report, exercise)
            shown = report.without_kinds() if plain else shown_report(session, row, report)
    except StorageError as error:
        log.error("Submission %s stays queued. %s", row.id, error)
        raise StorageError(
            f"{error} Your submission is safe, and will be graded once there is room."
        ) from error
    count_grade(database, row.id, report.verdict, wait=wait, grading=time.monotonic() - started)
    return shown


def regrade_next(
    database: Database, grader: Grader, course: Course, regrade_id: int, cancel: threading.Event
) -> Report | None:
    """None once there is nothing left to do."""
    with database() as session:
        waiting = regrades.next_submission(session, regrade_id)
    if waiting is None:
        return None
    attempt_id, row = waiting
    exercise = course.exercises.get(row.exercise_id)
    report = _grade(grader, exercise, row, cancel)
    with database.begin() as session:
        regrades.store_result(session, regrade_id, attempt_id, report, exercise)
    return report


def or_fault(grade: Callable[[], Report]) -> Report:
    """A bug of ours must neither cost an attempt nor leave a submission waiting for ever."""
    try:
        return grade()
    except Cancelled:
        raise
    except Exception:
        log.exception("The grader failed")
        return _fault("Something went wrong on our side, not in your code.")


def _grade(
    grader: Grader, exercise: Exercise | None, row: Submission, cancel: threading.Event
) -> Report:
    if exercise is None:
        return _fault("This exercise is no longer in the course.")
    program, labels = submissions.program_of(row, exercise), cast(Labels, row.labels)
    report = or_fault(partial(grader.grade, exercise, program, labels, cancel=cancel))
    return report if row.item_id is None else attempts.as_attempt(report, exercise)


def _fault(message: str) -> Report:
    return Report(
        verdict="platform_fault", error=Problem(message=message, hint="No attempt was used.")
    )
