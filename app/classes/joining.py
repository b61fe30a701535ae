"""How a person comes to hold a seat: by its invitation, or by the join code."""

import re
from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts import links
from app.accounts.refusals import Conflict, Forbidden, NotFound
from app.classes import claims, history, roster, scores
from app.classes.members import Member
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
        links.claim_seat(session, roster.enrol(session, classroom, person, user=user).id, user.id)
        return True
    if listed.role != "learner":
        raise Forbidden("You are listed as staff. Use the invitation that was made for you.")
    _require_active(listed)
    # Nothing has proved that the address is theirs, and every classmate has the code.
    links.claim_seat(session, listed.id, user.id)
    return False


def decide(session: Session, member: Member, seen: Collection[str], *, confirm: bool) -> None:
    """Each of `seen` is `seat:user`, so that nobody is let in whom the page did not show."""
    class_id = member.classroom.id
    scores.lock_seats(session, class_id)
    asked = (claims.waiting(class_id), claims.unconfirmed(class_id))
    for seat, user in [row for each in asked for row in session.execute(each)]:
        if f"{seat.id}:{user.id}" not in seen:
            continue
        words = f"{'Confirmed' if confirm else 'Turned down'} “{user.shown_name}” in this place"
        if confirm and seat.user_id is None:
            take_seat(session, seat, user)
        elif not confirm and seat.user_id is not None:
            words += f", which dropped them and freed {seat.email or 'no address'}"
            seat.active, seat.email, seat.revision = False, None, seat.revision + 1
        links.end_claim(session, seat.id)
        history.record(session, member, f"{words}.", enrolment_id=seat.id)


def take_seat(session: Session, seat: Enrolment, user: User) -> None:
    _require_active(seat)
    if session.scalar(select(Enrolment.id).filter_by(class_id=seat.class_id, user_id=user.id)):
        raise Conflict(f"You are already in this class, and that place is for {seat.name}.")
    free = update(Enrolment).filter_by(id=seat.id, user_id=None)
    with roster.no_twins(session):
        if not rows_changed(session, free.values(user_id=user.id)):
            raise Conflict("Someone has already taken this place. Tell your instructor.")
    links.end_claim(session, seat.id)


def _require_active(seat: Enrolment) -> None:
    if not seat.active:
        raise Forbidden("You were dropped from this class. Its instructor can bring you back.")
