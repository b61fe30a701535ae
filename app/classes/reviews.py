"""The reviews that learners ask for, and the replies."""

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict
from app.classes import history
from app.classes.members import Member
from app.db.class_tables import Assignment, Enrolment, Item
from app.db.database import insert_into, rows_changed
from app.db.grade_tables import Attempt, ReviewRequest
from app.db.tables import now


def ask(session: Session, attempt: Attempt, message: str) -> None:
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


def by_attempt(session: Session, enrolment_id: int) -> dict[int, ReviewRequest]:
    theirs = select(ReviewRequest).join(Attempt).filter_by(enrolment_id=enrolment_id)
    return {request.attempt_id: request for request in session.scalars(theirs)}


def in_class(class_id: int) -> Select[ReviewRequest, Enrolment, str, str]:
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
