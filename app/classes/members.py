"""What someone is in a class, and the one query for each kind of record that they may see."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.accounts.refusals import Forbidden, NotFound
from app.db.class_tables import Assignment, ClassRole, Classroom, Enrolment, Item
from app.db.grade_tables import Attempt, Regrade
from app.db.tables import User, now

T = TypeVar("T")
Right = Literal["learn", "view", "extend", "override", "see_solutions", "manage"]

_LACKING: dict[Right, str] = {
    "learn": "Only the learners of this class can do that.",
    "view": "Only the staff of this class can do that.",
    "extend": "Only an instructor, or an assistant whom they allow, can extend or excuse work.",
    "override": "Only an instructor, or an assistant whom they allow, can override a score.",
    "see_solutions": "Only an instructor, or an assistant whom they allow, can see solutions.",
    "manage": "Only an instructor of this class can do that.",
}


@dataclass(frozen=True, slots=True)
class Member:
    user: User
    classroom: Classroom
    seat: Enrolment | None  # the owner needs none

    @property
    def role(self) -> ClassRole:
        return self.seat.role if self.seat and self.user.role != "owner" else "instructor"

    def may(self, right: Right) -> bool:
        if self.role == "assistant":
            return {
                "view": True,
                "extend": self.classroom.assistants_extend,
                "override": self.classroom.assistants_override,
                "see_solutions": self.classroom.assistants_see_solutions,
            }.get(right, False)
        return (right == "learn") == (self.role == "learner")

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Forbidden(_LACKING[right])


def _memberships(user: User) -> Select[Classroom, Enrolment]:
    theirs = (Enrolment.class_id == Classroom.id) & (Enrolment.user_id == user.id)
    return select(Classroom, Enrolment).join(
        Enrolment, theirs & Enrolment.active, isouter=user.role == "owner"
    )


def memberships(session: Session, user: User) -> list[Member]:
    rows = session.execute(_memberships(user).order_by(Classroom.id.desc()))
    return [Member(user, classroom, seat) for classroom, seat in rows]


def find_member(session: Session, user: User, class_id: int) -> Member:
    row = session.execute(_memberships(user).where(Classroom.id == class_id)).first()
    return Member(user, *_found(row, "class"))


def assignments(session: Session, member: Member) -> list[Assignment]:
    """By due date. A learner also sees those that have yet to open, but not what is in them."""
    in_order = _assignments(member).order_by(Assignment.due_at, Assignment.id)
    return list(session.scalars(in_order).unique())


def published(session: Session, member: Member) -> list[Assignment]:
    return [each for each in assignments(session, member) if each.published]


def find_assignment(session: Session, member: Member, assignment_id: int) -> Assignment:
    one = _opened(member).where(Assignment.id == assignment_id)
    return _found(session.scalars(one).unique().first(), "assignment")


def find_item(session: Session, member: Member, item_id: int) -> tuple[Assignment, Item]:
    one = _opened(member).where(Assignment.items.any(Item.id == item_id))
    assignment = _found(session.scalars(one).unique().first(), "item")
    return assignment, next(item for item in assignment.items if item.id == item_id)


def find_seat(session: Session, member: Member, enrolment_id: int) -> Enrolment:
    return _found(session.scalar(_seats(member).where(Enrolment.id == enrolment_id)), "person")


def find_attempt(session: Session, member: Member, attempt_id: int) -> Attempt:
    theirs = _seats(member).where(Enrolment.id == Attempt.enrolment_id).exists()
    return _found(session.scalar(select(Attempt).filter_by(id=attempt_id).where(theirs)), "attempt")


def find_regrade(session: Session, member: Member, regrade_id: int) -> Regrade:
    in_class = select(Regrade).filter_by(id=regrade_id).join(Item).join(Assignment)
    return _found(session.scalar(in_class.filter_by(class_id=member.classroom.id)), "regrade")


def _assignments(member: Member) -> Select[Assignment]:
    in_class = select(Assignment).filter_by(class_id=member.classroom.id)
    return in_class if member.may("view") else in_class.where(Assignment.published)


def _opened(member: Member) -> Select[Assignment]:
    visible = _assignments(member)
    return visible if member.may("view") else visible.where(Assignment.opens_at <= now())


def _seats(member: Member) -> Select[Enrolment]:
    in_class = select(Enrolment).filter_by(class_id=member.classroom.id)
    return in_class if member.may("view") else in_class.filter_by(user_id=member.user.id)


def _found(record: T | None, what: str) -> T:
    if record is None:
        raise NotFound(what)
    return record
