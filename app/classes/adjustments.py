"""What staff decide about one learner's assignment, and the reviews that learners ask for."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict, Refused
from app.classes import attempts, history, scores
from app.classes.members import Member
from app.db.class_tables import Adjustment, Assignment, Enrolment, Item
from app.db.database import insert_into, rows_changed
from app.db.grade_tables import Attempt, Comment, ReviewRequest
from app.db.tables import now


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


def ask_for_review(session: Session, attempt: Attempt, message: str) -> None:
    if attempt.state == "pending":
        raise Conflict("This attempt is still being graded.")
    request = insert_into(session, ReviewRequest).values(attempt_id=attempt.id, message=message)
    added = request.on_conflict_do_nothing().returning(ReviewRequest.attempt_id)
    if session.scalar(added) is None:
        raise Conflict("You have already asked for a review of this attempt.")


def reply(session: Session, member: Member, attempt: Attempt, text: str) -> None:
    waiting = update(ReviewRequest).filter_by(attempt_id=attempt.id, answered_at=None)
    if not rows_changed(session, waiting.values(reply=text, answered_at=now())):
        raise Conflict("No review is waiting here: someone may have just replied. Reload to see.")
    item = session.get_one(Item, attempt.item_id)
    words = f"Answered a review of “{item.title}”."
    history.record(session, member, words, item.assignment_id, attempt.enrolment_id)


def reviews_by_attempt(session: Session, enrolment_id: int) -> dict[int, ReviewRequest]:
    theirs = select(ReviewRequest).join(Attempt).filter_by(enrolment_id=enrolment_id)
    return {request.attempt_id: request for request in session.scalars(theirs)}


def review_requests(class_id: int) -> Select[ReviewRequest, Enrolment, str, str]:
    """With the titles of the assignment and the item. Those that have waited longest come first."""
    return (
        select(ReviewRequest, Enrolment, Assignment.title, Item.title)
        .join(Attempt, Attempt.id == ReviewRequest.attempt_id)
        .join(Enrolment, Enrolment.id == Attempt.enrolment_id)
        .join(Item, Item.id == Attempt.item_id)
        .join(Assignment, Assignment.id == Item.assignment_id)
        .where(Enrolment.class_id == class_id)
        .order_by(ReviewRequest.answered_at.desc().nulls_first(), ReviewRequest.asked_at)
    )
