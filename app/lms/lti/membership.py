"""Seats for the people whom the platform names, in a launch or by Names and Roles."""

from collections import Counter
from collections.abc import Sequence

from pydantic import ValidationError
from sqlalchemy import update
from sqlalchemy.orm import Session

from app.accounts import links
from app.accounts.refusals import Refused
from app.accounts.sign_ins import digest
from app.classes import history
from app.classes.members import Member
from app.db.class_tables import Enrolment
from app.db.database import Database
from app.db.lms_tables import CourseLink, SeatAlias
from app.db.tables import User, now
from app.lms.lti import line_items
from app.lms.lti.messages import MEMBERS, Participant
from app.lms.lti.services import Services
from app.lms.seats import Seat, lock_roster, save_aliases, seats_of

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


def name_of(person: Participant) -> str:
    return person.full_name or person.address or f"Person {digest(person.subject)[:6]}"


def seat(session: Session, class_id: int, person: Participant, user: User) -> None:
    lock_roster(session, class_id)
    relevant = (SeatAlias.subject == person.subject) | (Enrolment.user_id == user.id)
    relevant |= Enrolment.email == (person.address or "")
    relevant |= Enrolment.student_id == person.student_id
    seats = seats_of(session, class_id, relevant)
    own = next((each for each in seats if each.row.user_id == user.id), None)
    _settle_claim(session, person, seats, own)
    (row,), _ = _place(session, class_id, [person], seats, own)
    if own is None and row.user_id is None:
        row.user_id = user.id
        links.end_claim(session, row.id)
    elif row.user_id != user.id:
        raise Refused(
            f"Your place in this class, as {row.name}, is held by another account. "
            "Sign in here with that account, or tell your instructor."
        )


def sync(database: Database, member: Member, link: CourseLink) -> Counter[str]:
    """Counts who was added, changed and dropped. Whoever is dropped keeps their work."""
    people = _listed(database, link)  # every page or nothing, since absence means a drop
    with database.begin() as session:
        lock_roster(session, link.class_id)
        seats = seats_of(session, link.class_id)
        # Someone who joined with a password links the two at their first launch, by giving it.
        joined = {each.row.email for each in seats if each.row.user_id and not each.subject}
        joined.discard(None)
        linked = {each.subject for each in seats}
        placed = [x for x in people.values() if x.subject in linked or x.address not in joined]
        _, counts = _place(session, link.class_id, placed, seats)
        for each in seats:
            gone = each.subject and each.subject not in people
            if gone and each.row.active and each.row.user_id != member.user.id:
                each.row.active, each.row.revision = False, each.row.revision + 1
                counts["dropped"] += 1
        session.execute(
            update(CourseLink).filter_by(class_id=link.class_id).values(synced_at=now())
        )
        if counts:
            history.record(session, member, f"Synced with {link.platform.name}: {in_words(counts)}")
    return counts


def in_words(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[what]} {what}" for what in ("added", "changed", "dropped")) + "."


def _settle_claim(
    session: Session, person: Participant, seats: list[Seat], own: Seat | None
) -> None:
    """The platform says whose the address is, which outweighs what anyone typed here."""
    if not person.address:
        return
    for each in seats:
        if each.unconfirmed and each is not own and each.row.email == person.address:
            each.row.email, each.row.revision = None, each.row.revision + 1
    if own and own.unconfirmed:
        own.row.email = None  # until `_place` gives it the platform's
        links.end_claim(session, own.row.id)
    session.flush()


def _listed(database: Database, link: CourseLink) -> dict[str, Participant]:
    name = link.platform.name
    if link.members_url is None:
        raise Refused(f"{name} has not offered its roster. Turn on Names and Roles there.")
    pages = Services(database, link.platform).pages(link.members_url, MEMBERS, _MEDIA_TYPE)
    try:
        people = [Participant.model_validate(each) for page in pages for each in page["members"]]
    except (ValidationError, KeyError, TypeError):
        raise Refused(f"{name} sent a roster that cannot be read. Nothing was changed.") from None
    if not people:
        raise Refused(f"{name} sent an empty roster. Nothing was changed.")
    return {each.subject: each for each in people if each.status == "Active" and each.role}


def _place(
    session: Session,
    class_id: int,
    people: Sequence[Participant],
    seats: list[Seat],
    own: Seat | None = None,
) -> tuple[list[Enrolment], Counter[str]]:
    by_subject = {each.subject: each for each in seats if each.subject}
    by_email = {each.row.email: each for each in seats if each.row.email}
    by_id = {each.row.student_id: each for each in seats if each.row.student_id}
    named: dict[Enrolment, tuple[Seat, str]] = {}
    rows, counts = [], Counter[str]()
    for person in people:
        found = by_subject.get(person.subject) or own
        # A seat that waits for them. One that has an account is never handed over on an address.
        for other in filter(
            None, (by_id.get(person.student_id), by_email.get(person.address or ""))
        ):
            if not (found or other.subject or other.row.user_id or other.row in named):
                found = other
        is_new = found is None
        found = found or Seat(Enrolment(class_id=class_id, name=name_of(person), revision=0), None)
        row = found.row
        wanted = {"role": person.role, "active": True, "name": person.full_name or row.name}
        for column, value, index in (
            ("email", person.address, by_email),
            ("student_id", person.student_id, by_id),
        ):
            if value and index.setdefault(value, found) is found:
                wanted[column] = value
        if changes := {name: x for name, x in wanted.items() if getattr(row, name) != x}:
            counts["added" if is_new else "changed"] += 1
            for name, change in (changes | {"revision": row.revision + 1}).items():
                setattr(row, name, change)
        if found.subject != person.subject:
            named[row] = found, person.subject
        session.add(row)
        rows.append(row)
    save_aliases(session, "subject", list(named.values()))
    if named:
        line_items.queue_class(session, class_id, {row.id for row in named})
    return rows, counts
