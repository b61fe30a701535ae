"""The people of a class: enrolling, inviting, joining and changing them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.accounts import links
from app.accounts.people import clean_email, clean_name, one_line
from app.accounts.refusals import Conflict, Forbidden, NotFound, Refused
from app.classes import history, scores
from app.classes.members import Member
from app.db.class_tables import ClassRole, Classroom, Enrolment
from app.db.database import rows_changed
from app.db.tables import User


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    email: str | None = None
    student_id: str | None = None
    section: str | None = None

    def columns(self) -> dict[str, str | None]:
        return {
            "name": clean_name(self.name),
            "email": clean_email(self.email) if self.email else None,
            "student_id": one_line(self.student_id or "") or None,
            "section": one_line(self.section or "") or None,
        }


@dataclass(frozen=True, slots=True)
class Standing:
    role: ClassRole = "learner"
    active: bool = True
    extra_days: int = 0
    extra_attempts: int = 0


def enrol(
    session: Session,
    classroom: Classroom,
    person: Person,
    role: ClassRole = "learner",
    user: User | None = None,
) -> Enrolment:
    """Without a user, the seat waits for an invitation or the join code to be used."""
    user_id = user.id if user else None
    seat = Enrolment(class_id=classroom.id, user_id=user_id, role=role, **person.columns())
    with _no_twins(session):
        session.add(seat)
    return seat


def change(
    session: Session,
    member: Member,
    enrolment_id: int,
    person: Person,
    standing: Standing,
    revision: int,
) -> None:
    seat = history.claim(session, Enrolment, enrolment_id, revision)
    if seat.user_id == member.user.id and (standing.role != seat.role or not standing.active):
        raise Refused("Another instructor must change your own role, or drop you.")
    with _no_twins(session):
        changes = history.edit(member, seat, person.columns() | asdict(standing))
    history.record_edits(session, member, changes, enrolment_id=seat.id)
    scores.refresh_class(session, seat.class_id, seat.id)


def matching(class_id: int, words: str = "", section: str = "") -> Select[Enrolment]:
    seats = select(Enrolment).filter_by(class_id=class_id)
    if section:
        seats = seats.filter_by(section=section)
    if words:
        columns = (Enrolment.name, Enrolment.email, Enrolment.student_id)
        name, email, student_id = (each.icontains(words, autoescape=True) for each in columns)
        seats = seats.where(name | email | student_id)
    return seats.order_by(func.lower(Enrolment.name), Enrolment.id)


def is_learner() -> ColumnElement[bool]:
    return (Enrolment.role == "learner") & Enrolment.active


def sections(session: Session, class_id: int) -> list[str]:
    named = select(Enrolment.section).filter_by(class_id=class_id).distinct()
    return sorted(filter(None, session.scalars(named)))


def invite(session: Session, seat: Enrolment) -> str:
    if seat.user_id is not None:
        raise Conflict(f"{seat.name} has already joined.")
    return links.issue_for_seats(session, [seat.id])[0]


def reset_link(session: Session, member: Member, seat: Enrolment) -> str:
    """The link opens the whole account, so it must give this instructor nothing new."""
    user = session.get(User, seat.user_id) if seat.user_id else None
    if user is None:
        raise Conflict(f"{seat.name} has no account yet. Send an invitation.")
    taught = select(Enrolment.class_id).filter_by(
        user_id=member.user.id, role="instructor", active=True
    )
    beyond = Enrolment.class_id.not_in(taught) | (Enrolment.role == "instructor")
    elsewhere = session.scalar(select(Enrolment.id).filter_by(user_id=user.id).where(beyond))
    if member.user.role != "owner" and (user.teaches or elsewhere):
        raise Forbidden(
            f"{seat.name} teaches, or is in someone else's class, so the owner must make this link."
        )
    history.record(session, member, "Made a password reset link.", enrolment_id=seat.id)
    return links.issue(session, "reset", user_id=user.id)


def find_by_code(session: Session, code: str) -> Classroom:
    typed = re.sub(r"[^A-Z0-9]", "", code.upper())
    classroom = session.scalar(select(Classroom).filter_by(join_code=typed))
    if classroom is None:
        raise NotFound("join code")
    return classroom


def join(session: Session, classroom: Classroom, user: User) -> None:
    """Takes the learner's seat that the roster keeps for this address, or else a new one."""
    in_class = select(Enrolment).filter_by(class_id=classroom.id)
    if own := session.scalar(in_class.filter_by(user_id=user.id)):
        _require_active(own)
        return
    listed = session.scalar(in_class.filter_by(email=user.email)) if user.email else None
    if listed and listed.user_id is None:
        if listed.role != "learner":
            raise Forbidden("You are listed as staff. Use the invitation that was made for you.")
        take_seat(session, listed, user)
    else:
        person = Person(user.shown_name, None if listed else user.email)
        enrol(session, classroom, person, user=user)


def take_seat(session: Session, seat: Enrolment, user: User) -> None:
    _require_active(seat)
    if session.scalar(select(Enrolment.id).filter_by(class_id=seat.class_id, user_id=user.id)):
        raise Conflict(f"You are already in this class, and that place is for {seat.name}.")
    free = update(Enrolment).filter_by(id=seat.id, user_id=None)
    with _no_twins(session):
        if not rows_changed(session, free.values(user_id=user.id)):
            raise Conflict("Someone has already taken this place. Tell your instructor.")


def _require_active(seat: Enrolment) -> None:
    if not seat.active:
        raise Forbidden("You were dropped from this class. Its instructor can bring you back.")


@contextmanager
def _no_twins(session: Session) -> Iterator[None]:
    try:
        yield
        session.flush()
    except IntegrityError:
        raise Conflict(
            "Someone with that email address or student id is already in this class."
        ) from None
