"""Submission rows. Each leaves the state `queued` once, whoever tries and however often."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, or_, select, update
from sqlalchemy.orm import Session, defer

from app.content.models import Kind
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

    def columns(self) -> dict[str, Any]:
        return {
            "exercise_id": self.exercise_id,
            "source": self.program.source,
            "language": self.program.language,
            "labels": self.labels,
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


def ungraded(session: Session) -> list[Submission]:
    queued = select(Submission).where(Submission.state == "queued")
    return list(session.scalars(queued.order_by(Submission.accepted_at)))


def attempts(session: Session, user: User | None, exercise_id: str) -> list[Attempt]:
    """Those that counted and those still to be graded, oldest first."""
    if user is None:
        return []
    rows = session.scalars(
        _visible(user)
        .where(Submission.exercise_id == exercise_id)
        .where(or_(Submission.uses_attempt, Submission.state == "queued"))
        .options(defer(Submission.source), defer(Submission.report_json), defer(Submission.labels))
        .order_by(Submission.accepted_at)
    )
    return [Attempt(row.id, row.accepted_at, row.state, row.verdict, row.score) for row in rows]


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
    return _settle(session, submission_id, state="cancelled")


def _settle(session: Session, submission_id: str, **values: Any) -> bool:
    still_queued = update(Submission).filter_by(id=submission_id, state="queued")
    return session.connection().execute(still_queued.values(**values)).rowcount == 1
