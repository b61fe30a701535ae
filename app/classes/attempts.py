"""Accepting an attempt at an assignment, and recording how it went."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict, NotFound
from app.classes import observations, scores
from app.classes.calendar import in_words
from app.classes.catalogue import Task, version_of
from app.classes.scoring import ItemScore
from app.content.checks import grade_check
from app.content.models import Check, Exercise
from app.db.class_tables import Assignment, Enrolment, Item
from app.db.database import insert_into
from app.db.grade_tables import Attempt, TaskText
from app.db.tables import Submission
from app.grading.report import Report


@dataclass(frozen=True, slots=True)
class Entry:
    """Who is answering which item."""

    seat: Enrolment
    item: Item

    def lock(self, session: Session) -> None:
        scores.lock_seats(session, self.seat.class_id, self.seat.id)


def accept_submission(session: Session, entry: Entry, row: Submission, exercise: Exercise) -> None:
    """In the transaction that stores the row. A waiting attempt holds its place in the limit."""
    entry.lock(session)
    latest = session.scalar(
        select(Submission)
        .join(Attempt, Attempt.submission_id == Submission.id)
        .where(Attempt.item_id == entry.item.id, Attempt.enrolment_id == entry.seat.id)
        .order_by(Attempt.id.desc())
        .limit(1)
    )
    if latest and latest.verdict == "platform_fault" and _answer(latest) == _answer(row):
        # We failed to grade this very answer, so it was handed in then.
        row.accepted_at = latest.accepted_at
    attempt = _admit(session, entry, exercise, row.accepted_at)
    session.add(row)
    session.flush()
    attempt.submission_id = row.id
    session.add(attempt)


def answer_check(
    session: Session, entry: Entry, check: Check, chosen: Collection[int], accepted_at: datetime
) -> None:
    entry.lock(session)
    theirs = select(Attempt).filter_by(item_id=entry.item.id, enrolment_id=entry.seat.id)
    latest = session.scalar(theirs.order_by(Attempt.id.desc()).limit(1))
    if latest and (latest.chosen, latest.task_version) == (sorted(chosen), version_of(check)):
        return  # a double click
    attempt = _admit(session, entry, check, accepted_at)
    attempt.marked_version = attempt.task_version
    correct = grade_check(check, chosen)
    attempt.state, attempt.chosen, attempt.marks = "graded", sorted(chosen), float(correct)
    session.add(attempt)
    rescore(session, attempt)
    observations.store(session, {attempt.id: observations.in_choice(check, chosen)})


def as_attempt(report: Report, exercise: Exercise) -> Report:
    """Too few or too many labels would fix the label marks at none, so they are asked for again."""
    if exercise.labelled and report.cases and not all(step.label for step in report.steps):
        return Report(verdict="failed", steps_changed=True, steps=report.steps).without_kinds()
    return report


def marks_of(report: Report, exercise: Exercise) -> tuple[float, float | None]:
    """The score without the labels, and what the labels earned if they were marked."""
    if not (report.output_ok and exercise.labelled):
        return report.score, None
    right = [step.labelled_right for step in report.steps]
    labels = round(exercise.label_weight * (sum(right) / len(right) if right else 1), 4)
    return max(0.0, round(report.score - labels, 4)), labels


def record_grade(
    session: Session, submission_id: str, report: Report, exercise: Exercise | None
) -> None:
    if report.steps_changed:
        withdraw(session, submission_id)
        return
    attempt = session.scalar(select(Attempt).filter_by(submission_id=submission_id))
    if attempt is None:  # its class has been deleted
        return
    if exercise is None or report.verdict == "platform_fault":
        attempt.state, attempt.free = "fault", True
        return
    attempt.state, attempt.marked_version = "graded", exercise.version
    attempt.marks, attempt.label_marks = marks_of(report, exercise)
    rescore(session, attempt)
    observations.store(session, {attempt.id: observations.in_report(report, exercise)})


def withdraw(session: Session, submission_id: str) -> None:
    session.execute(delete(Attempt).filter_by(submission_id=submission_id, state="pending"))


def assignment_of(session: Session, attempt: Attempt) -> Assignment:
    holding = select(Assignment).where(Assignment.items.any(Item.id == attempt.item_id))
    return session.scalars(holding).unique().one()


def rescore(session: Session, attempt: Attempt) -> None:
    with session.no_autoflush:  # the seat's lock comes before any other
        assignment = assignment_of(session, attempt)
        scores.lock_seats(session, assignment.class_id, attempt.enrolment_id)
    result = scores.refresh(session, assignment, attempt.enrolment_id)[attempt.enrolment_id]
    restate(session, [result.of_item(attempt.item_id)])


def restate(session: Session, results: Iterable[ItemScore]) -> None:
    """Submissions carry the label marks that count, or course progress would reward a flip."""
    rows = [
        {
            "attempt_id": each.attempt.id,
            "share": each.share,
            "outcome": "passed" if each.share == 1 else "failed",
        }
        for result in results
        for each in result.attempts
        if each.attempt.label_marks is not None
    ]
    its = select(Attempt.submission_id).filter_by(id=bindparam("attempt_id")).scalar_subquery()
    counted = update(Submission).values(score=bindparam("share"), verdict=bindparam("outcome"))
    if rows:
        session.connection().execute(counted.where(Submission.id == its), rows)


def _answer(row: Submission) -> tuple[object, ...]:
    return row.source, row.language, row.labels


def _admit(session: Session, entry: Entry, task: Task, accepted_at: datetime) -> Attempt:
    result = scores.compute_one(session, entry.item.assignment_id, entry.seat.id)
    terms = result.terms
    phase = terms.phase_at(accepted_at)
    standing = next((each for each in result.items if each.item.id == entry.item.id), None)
    if standing is None or phase == "upcoming" or not terms.assignment.published:
        raise NotFound("item")
    if phase == "closed":
        raise Conflict(
            f"This assignment closed on {in_words(terms.closes_at, terms.zone)}. "
            "Your instructor can give you an extension."
        )
    if standing.left == 0:
        raise Conflict(f"You have no attempts left: the limit is {standing.limit}.")
    version = version_of(task)
    html, options = (
        (task.task_html, [])
        if isinstance(task, Exercise)
        else (task.question_html, [option.html for option in task.options])
    )
    text = insert_into(session, TaskText).on_conflict_do_nothing()
    session.execute(text.values(key=entry.item.key, version=version, html=html, options=options))
    return Attempt(
        item_id=entry.item.id,
        enrolment_id=entry.seat.id,
        task_version=version,
        accepted_at=accepted_at,
        state="pending",
    )
