"""How a person comes to hold a seat: by its invitation, or by the join code."""

import re
from collections.abc import Collection

from sqlalchemy import Select, delete, select, update
from sqlalchemy.orm import Session, aliased

from app.accounts import links
from app.accounts.refusals import Conflict, Forbidden, NotFound
from app.classes import history, roster
from app.classes.members import Member
from app.db.account_tables import Link
from app.db.class_tables import Classroom, Enrolment
from app.db.database import rows_changed
from app.db.tables import User


def invite(session: Session, seat: Enrolment) -> str:
    if seat.user_id is not None:
        raise Conflict(f"{seat.name} has already joined.")
    return links.issue_for_seats(session, [seat.id])[0]


def find_by_code(session: Session, code: str) -> Classroom:
    typed = re.sub(r"[^A-Z0-9]", "", code.upper())
    classroom = session.scalar(select(Classroom).filter_by(join_code=typed))
    if classroom is None:
        raise NotFound("join code")
    return classroom


def join(session: Session, classroom: Classroom, user: User) -> bool:
    """False if the roster keeps a seat for their address, which an instructor must then confirm."""
    in_class = select(Enrolment).filter_by(class_id=classroom.id)
    if own := session.scalar(in_class.filter_by(user_id=user.id)):
        _require_active(own)
        return True
    listed = session.scalar(in_class.filter_by(email=user.email)) if user.email else None
    if listed is None or listed.user_id is not None:
        person = roster.Person(user.shown_name, None if listed else user.email)
        roster.enrol(session, classroom, person, user=user)
        return True
    if listed.role != "learner":
        raise Forbidden("You are listed as staff. Use the invitation that was made for you.")
    _require_active(listed)
    # Nothing has proved that the address is theirs, and every classmate has the code.
    links.claim_seat(session, listed.id, user.id)
    return False


def claims(class_id: int) -> Select[Enrolment, User]:
    """The free seats that someone has asked for, each with that person."""
    return _claims().where(Enrolment.class_id == class_id).order_by(Enrolment.name, Enrolment.id)


def awaited_by(session: Session, user: User) -> list[Classroom]:
    asked = _claims().where(User.id == user.id).with_only_columns(Enrolment.class_id)
    return list(session.scalars(select(Classroom).where(Classroom.id.in_(asked))))


def decide(session: Session, member: Member, seen: Collection[str], *, confirm: bool) -> None:
    """Each of `seen` is `seat:user`, so that nobody is let in whom the page did not show."""
    for seat, user in session.execute(claims(member.classroom.id)).all():
        if f"{seat.id}:{user.id}" in seen:
            if confirm:
                take_seat(session, seat, user)
            session.execute(delete(Link).filter_by(purpose="claim", enrolment_id=seat.id))
            words = (
                f"{'Confirmed' if confirm else 'Turned down'} “{user.shown_name}” in this place."
            )
            history.record(session, member, words, enrolment_id=seat.id)


def take_seat(session: Session, seat: Enrolment, user: User) -> None:
    _require_active(seat)
    if session.scalar(select(Enrolment.id).filter_by(class_id=seat.class_id, user_id=user.id)):
        raise Conflict(f"You are already in this class, and that place is for {seat.name}.")
    free = update(Enrolment).filter_by(id=seat.id, user_id=None)
    with roster.no_twins(session):
        if not rows_changed(session, free.values(user_id=user.id)):
            raise Conflict("Someone has already taken this place. Tell your instructor.")


def _claims() -> Select[Enrolment, User]:
    """A claim lapses once the seat is taken, the address changes, or they get another seat."""
    other = aliased(Enrolment)
    seated = select(other.id).where(other.class_id == Enrolment.class_id, other.user_id == User.id)
    return (
        select(Enrolment, User)
        .join(Link, (Link.enrolment_id == Enrolment.id) & (Link.purpose == "claim"))
        .join(User, (User.id == Link.user_id) & (User.email == Enrolment.email))
        .where(Enrolment.user_id.is_(None), roster.is_learner(), ~seated.exists())
    )


def _require_active(seat: Enrolment) -> None:
    if not seat.active:
        raise Forbidden("You were dropped from this class. Its instructor can bring you back.")
