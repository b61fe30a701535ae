"""What people say of themselves with the join code, until an instructor confirms it.

Addresses are not verified. A claim to a listed seat keeps the person waiting. Anyone else gets a
seat at once, but no roster, grade file or platform is matched to it while the claim stands.
"""

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session, aliased

from app.classes import roster
from app.db.account_tables import Link
from app.db.class_tables import Classroom, Enrolment
from app.db.tables import User

_CLAIMED = (Link.enrolment_id == Enrolment.id) & (Link.purpose == "claim")


def is_unconfirmed() -> ColumnElement[bool]:
    """Of a seat whose name and address are only as its holder typed them."""
    return select(Link.user_id).where(_CLAIMED, Link.user_id == Enrolment.user_id).exists()


def unconfirmed(class_id: int) -> Select[Enrolment, User]:
    held = _learners().where(Enrolment.class_id == class_id, Enrolment.user_id == User.id)
    return held.order_by(Enrolment.name, Enrolment.id)


def waiting(class_id: int) -> Select[Enrolment, User]:
    """The free seats that someone has asked for, each with that person."""
    return _waiting().where(Enrolment.class_id == class_id).order_by(Enrolment.name, Enrolment.id)


def awaited_by(session: Session, user: User) -> list[Classroom]:
    asked = _waiting().where(User.id == user.id).with_only_columns(Enrolment.class_id)
    return list(session.scalars(select(Classroom).where(Classroom.id.in_(asked))))


def _waiting() -> Select[Enrolment, User]:
    """A claim lapses once the seat is taken, the address changes, or they get another seat."""
    other = aliased(Enrolment)
    seated = select(other.id).where(other.class_id == Enrolment.class_id, other.user_id == User.id)
    return _learners().where(
        Enrolment.user_id.is_(None), User.email == Enrolment.email, ~seated.exists()
    )


def _learners() -> Select[Enrolment, User]:
    return (
        select(Enrolment, User)
        .join(Link, _CLAIMED)
        .join(User, User.id == Link.user_id)
        .where(roster.is_learner())
    )
