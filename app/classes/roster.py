"""The people of a class: enrolling, finding and changing them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.accounts import links
from app.accounts.people import clean_email, clean_name, one_line
from app.accounts.refusals import Conflict, Forbidden, Refused
from app.classes import history, scores
from app.classes.members import Member
from app.db.class_tables import ClassRole, Classroom, Enrolment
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
    with no_twins(session):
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
    typed = seat.email
    with no_twins(session):
        changes = history.edit(member, seat, person.columns() | asdict(standing))
    if seat.email != typed:  # the new one is the instructor's own word
        links.end_claim(session, seat.id)
    history.record_edits(session, member, changes, enrolment_id=seat.id)
    scores.refresh_class(session, seat.class_id, seat.id)


def give_a_name(session: Session, user: User, name: str) -> None:
    """To the seats that they got while they had none, as an owner does who starts a class first."""
    if not user.name:
        unnamed = update(Enrolment).filter_by(user_id=user.id, name=user.shown_name)
        session.execute(unnamed.values(name=name))


def matching(class_id: int, words: str = "", section: str = "") -> Select[Enrolment]:
    seats = select(Enrolment).filter_by(class_id=class_id)
    if section:
        seats = seats.filter_by(section=section)
    if words:
        columns = (Enrolment.name, Enrolment.email, Enrolment.student_id)
        name, email, student_id = (each.icontains(words, autoescape=True) for each in columns)
        seats = seats.where(name | email | student_id)
    return seats.order_by(func.lower(Enrolment.name), Enrolment.id)


def yet_to_join(class_id: int) -> Select[Enrolment]:
    return matching(class_id).filter_by(user_id=None, active=True)


def is_learner() -> ColumnElement[bool]:
    return (Enrolment.role == "learner") & Enrolment.active


def sections(session: Session, class_id: int) -> list[str]:
    named = select(Enrolment.section).filter_by(class_id=class_id).distinct()
    return sorted(filter(None, session.scalars(named)))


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


@contextmanager
def no_twins(session: Session) -> Iterator[None]:
    try:
        yield
        session.flush()
    except IntegrityError:
        raise Conflict(
            "Someone with that email address or student id is already in this class."
        ) from None
