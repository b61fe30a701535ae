"""The knowledge checks and the labels that a learner got wrong, and has not got right since."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes.withholding import check_key, withheld_from
from app.content.models import Check, Course, Exercise, Kind, Lesson
from app.db.database import upsert
from app.db.progress_tables import CorrectedLabel
from app.db.tables import CheckAnswer, Submission, User, now
from app.grading.report import Step
from app.progress.checks import checks_in


class _Steps(BaseModel):
    """As much of a stored report as is needed here."""

    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Mislabelled:
    """Steps of one submission."""

    exercise: Exercise
    submission_id: str
    language: str
    source: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Review:
    checks: tuple[tuple[Lesson, Check], ...] = ()
    pipelines: tuple[Mislabelled, ...] = ()

    @property
    def count(self) -> int:
        return len(self.checks) + sum(len(pipeline.steps) for pipeline in self.pipelines)


def review_for(session: Session, user: User | None, course: Course) -> Review:
    """Leaves out what an assignment withholds, since being listed here says that it was wrong."""
    if user is None:
        return Review()
    hides = withheld_from(session, user).hides
    missed = select(CheckAnswer).filter_by(user_id=user.id, correct=False)
    wrong = {(answer.lesson_id, answer.check_id) for answer in session.scalars(missed)}
    checks = tuple(
        (lesson, check)
        for lesson in course.lessons
        for check in checks_in(lesson).values()
        if (lesson.id, check.id) in wrong and not hides(check_key(lesson.id, check.id))
    )
    exercises = {key: each for key, each in course.exercises.items() if not hides(key)}
    return Review(checks, tuple(_mislabelled(session, user, exercises)))


def wrong_step(submission: Submission, key: str) -> Step | None:
    steps = _labelled(submission.report_json) if submission.uses_attempt else ()
    return next((step for step in steps if step.key == key and not step.labelled_right), None)


def record_correction(session: Session, submission: Submission, step: Step) -> None:
    key = {"submission_id": submission.id, "step_key": step.key}
    upsert(session, CorrectedLabel, key, corrected_at=now())


def _labelled(report_json: str | None) -> list[Step]:
    steps = _Steps.model_validate_json(report_json or "{}").steps
    return [step for step in steps if step.label and step.accepted]


def _mislabelled(
    session: Session, user: User, exercises: dict[str, Exercise]
) -> Iterator[Mislabelled]:
    graded = session.execute(
        select(Submission.id, Submission.exercise_id, Submission.report_json)
        .where(Submission.user_id == user.id, Submission.uses_attempt)
        .order_by(Submission.accepted_at)
    )
    # An edit gives a step a new key. So in each exercise, the last submission to label a method
    # of some kind speaks for it.
    latest: dict[tuple[str, str, tuple[Kind, ...]], str] = {}
    wrong: defaultdict[tuple[str, str], list[Step]] = defaultdict(list)
    for submission_id, exercise_id, report_json in graded:
        for step in _labelled(report_json) if exercise_id in exercises else ():
            latest[exercise_id, step.op, step.accepted] = submission_id
            if not step.labelled_right:
                wrong[exercise_id, submission_id].append(step)
    corrections = select(CorrectedLabel).join(Submission).where(Submission.user_id == user.id)
    corrected = {(row.submission_id, row.step_key) for row in session.scalars(corrections)}
    for (exercise_id, submission_id), steps in wrong.items():
        left = tuple(
            step
            for step in steps
            if latest[exercise_id, step.op, step.accepted] == submission_id
            and (submission_id, step.key) not in corrected
        )
        if left:
            row = session.get_one(Submission, submission_id)
            yield Mislabelled(exercises[exercise_id], row.id, row.language, row.source, left)
