"""Submission rows. Each leaves the state `queued` once, whoever tries and however often."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, cast
from uuid import uuid4

from sqlalchemy import Select, or_, select, update
from sqlalchemy.orm import Session

from app.classes import attempts as assignment_attempts
from app.classes.attempts import Entry
from app.classes.withholding import withheld_from
from app.content.models import Exercise, Kind, Language
from app.db.tables import Submission, SubmissionState, User, now
from app.grading.program import Program
from app.grading.report import Report


class RequestIdReused(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Answer:
    """What a learner hands in."""

    exercise_id: str
    program: Program
    labels: dict[str, Kind] | list[Kind]
    request_id: str | None = None
    entry: Entry | None = None  # in an assignment
    accepted_at: datetime = field(default_factory=now)

    def columns(self) -> dict[str, Any]:
        return {
            "exercise_id": self.exercise_id,
            "source": self.program.source,
            "language": self.program.language,
            "labels": self.labels,
            "item_id": self.entry.item.id if self.entry else None,
        }

    def matches(self, row: Submission) -> bool:
        return all(getattr(row, name) == value for name, value in self.columns().items())


@dataclass(frozen=True, slots=True)
class Attempt:
    id: str
    accepted_at: datetime
    state: SubmissionState
    verdict: str | None
    score: float | None


def _visible(user: User) -> Select[Submission]:
    return select(Submission).where(Submission.user_id == user.id)


def find_visible(session: Session, user: User, submission_id: str) -> Submission | None:
    return session.scalar(_visible(user).where(Submission.id == submission_id))


def find_request(session: Session, user: User, answer: Answer) -> Submission | None:
    """The submission that an earlier copy of this request made."""
    if answer.request_id is None:
        return None
    row = session.scalar(_visible(user).where(Submission.request_id == answer.request_id))
    if row is not None and not answer.matches(row):
        raise RequestIdReused("This request_id was already used for a different submission.")
    return row


def accept(
    session: Session, user: User, answer: Answer, exercise: Exercise
) -> tuple[Submission, bool]:
    """Adds the row. Also says whether it is plain practice, on which no assignment bears."""
    row = Submission(
        id=uuid4().hex,
        user_id=user.id,
        request_id=answer.request_id,
        accepted_at=answer.accepted_at,
        **answer.columns(),
    )
    if answer.entry:
        assignment_attempts.accept_submission(session, answer.entry, row, exercise)
        return row, False
    withheld = withheld_from(session, user, exercise.id)
    if exercise.id in withheld.open or exercise.kind == "classify":
        withheld.refuse_practice(exercise.id)
    session.add(row)
    return row, not withheld.hides(exercise.id)


def program_of(row: Submission, exercise: Exercise) -> Program:
    """What was run: in a `classify` exercise that is the given code, whatever was sent."""
    language = cast(Language, row.language)
    given = exercise.starters if exercise.kind == "classify" else {}
    return Program(given.get(language, row.source), language)


def ungraded(session: Session) -> list[Submission]:
    queued = select(Submission).where(Submission.state == "queued")
    return list(session.scalars(queued.order_by(Submission.accepted_at)))


def attempts(
    session: Session, user: User | None, exercise_id: str, item_id: int | None = None
) -> list[Attempt]:
    """Those that counted and those still to be graded, oldest first: in practice, or at an item."""
    return attempts_by_exercise(session, user, [exercise_id], item_id)[exercise_id]


def attempts_by_exercise(
    session: Session, user: User | None, ids: Sequence[str], item_id: int | None
) -> dict[str, list[Attempt]]:
    found: dict[str, list[Attempt]] = {key: [] for key in ids}
    if user is None:
        return found
    columns = (getattr(Submission, each.name) for each in fields(Attempt))
    rows = session.execute(
        _visible(user)
        .with_only_columns(Submission.exercise_id, *columns)
        .where(Submission.exercise_id.in_(ids), Submission.item_id == item_id)
        .where(or_(Submission.uses_attempt, Submission.state == "queued"))
        .order_by(Submission.accepted_at)
    )
    for exercise_id, *values in rows.all():
        found[exercise_id].append(Attempt(*values))
    return found


def store_grade(session: Session, submission_id: str, report: Report, version: str | None) -> bool:
    """False if the submission was graded or cancelled already."""
    return _settle(
        session,
        submission_id,
        state="done",
        graded_at=now(),
        exercise_version=version,
        verdict=report.verdict,
        score=report.score,
        uses_attempt=report.uses_attempt,
        report_json=report.model_dump_json(),
    )


def store_cancellation(session: Session, submission_id: str) -> bool:
    if cancelled := _settle(session, submission_id, state="cancelled"):
        assignment_attempts.withdraw(session, submission_id)
    return cancelled


def _settle(session: Session, submission_id: str, **values: Any) -> bool:
    still_queued = update(Submission).filter_by(id=submission_id, state="queued")
    return session.connection().execute(still_queued.values(**values)).rowcount == 1
