"""What staff decide about one learner's assignment."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict, Refused
from app.classes import attempts, history, scores
from app.classes.members import Member
from app.db.class_tables import Adjustment, Assignment, Enrolment, Item
from app.db.database import rows_changed
from app.db.grade_tables import Attempt, Comment


def find(session: Session, assignment_id: int, enrolment_id: int) -> Adjustment | None:
    theirs = select(Adjustment).filter_by(assignment_id=assignment_id, enrolment_id=enrolment_id)
    return session.scalar(theirs)


def adjust(
    session: Session,
    member: Member,
    assignment: Assignment,
    seat: Enrolment,
    values: Mapping[str, Any],
    revision: int,
    reason: str = "",
) -> None:
    """`values` sets any of `due_at`, `extra_attempts`, `excused` and `override`."""
    if (due_at := values.get("due_at")) is not None and due_at <= assignment.due_at:
        raise Refused("An extension must end after the assignment's own due date.")
    scores.lock_seats(session, seat.class_id, seat.id)
    if (adjustment := find(session, assignment.id, seat.id)) is None:
        adjustment = Adjustment(assignment_id=assignment.id, enrolment_id=seat.id)
        session.add(adjustment)
        session.flush()
    adjustment = history.claim(session, Adjustment, adjustment.id, revision)
    changes = history.edit(member, adjustment, values)
    history.record_edits(session, member, changes, assignment.id, seat.id, reason)
    scores.refresh(session, assignment, seat.id)


def give_back(session: Session, member: Member, attempt: Attempt) -> None:
    scores.lock_seats(session, member.classroom.id, attempt.enrolment_id)
    used = update(Attempt).filter_by(id=attempt.id, state="graded", free=False)
    if not rows_changed(session, used.values(free=True)):
        raise Conflict("That attempt is not graded yet, or has been given back already.")
    attempts.rescore(session, attempt)
    item = session.get_one(Item, attempt.item_id)
    text = f"Gave back an attempt at “{item.title}”."
    history.record(session, member, text, item.assignment_id, attempt.enrolment_id)


def comment(
    session: Session, member: Member, assignment_id: int, enrolment_id: int, text: str
) -> None:
    about = {"assignment_id": assignment_id, "enrolment_id": enrolment_id}
    session.add(Comment(author_id=member.user.id, text=text, **about))


def comments(session: Session, assignment_id: int, enrolment_id: int) -> list[Comment]:
    theirs = select(Comment).filter_by(assignment_id=assignment_id, enrolment_id=enrolment_id)
    return list(session.scalars(theirs.order_by(Comment.id)))
