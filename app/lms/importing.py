"""Brings a roster into a class. An import adds and corrects, and never removes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from app.classes import history
from app.classes.members import Member
from app.db.class_tables import Enrolment
from app.lms.files.roster import Listed, Person, Roster, Skipped
from app.lms.matching import Unclear, match_people
from app.lms.seats import Seat, lock_roster, save_aliases, seats_of

_MOST_PASSES = 5


@dataclass(frozen=True, slots=True)
class Correction:
    seat: Seat
    before: Person
    after: Person

    @property
    def changes(self) -> list[str]:
        pairs = ((x, getattr(self.before, x), getattr(self.after, x)) for x in Person.__slots__)
        return [
            f"{name.replace('_', ' ')} from {old or 'none'} to {new}"
            for name, old, new in pairs
            if old != new
        ]


@dataclass(slots=True)
class Plan:
    added: list[Person] = field(default_factory=list)
    changed: list[Correction] = field(default_factory=list)
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    absent: list[Person] = field(default_factory=list)  # in the class but not the file; they stay


def plan_import(session: Session, class_id: int, roster: Roster) -> Plan:
    seats = seats_of(session, class_id)
    known = [seat.person for seat in seats]
    # One row's correction can free an address for another row, so repeat until nothing moves.
    for _ in range(_MOST_PASSES):
        matches = _matches(roster.learners, known)
        before = list(known)
        for listed, at in zip(roster.learners, matches, strict=True):
            if isinstance(at, int) and not _why_not(seats[at]):
                known[at] = _corrected(known[at], listed.person)
        if known == before:
            break
    plan = Plan(skipped=list(roster.skipped))
    for listed, at in zip(roster.learners, matches, strict=True):
        if at is None:
            plan.added.append(replace(listed.person, name=listed.person.label))
        elif reason := at.reason if isinstance(at, Unclear) else _why_not(seats[at]):
            plan.skipped.append(Skipped(listed.lines[0], listed.person.label, reason))
        elif isinstance(at, int) and known[at] == seats[at].person:
            plan.unchanged += 1
    plan.changed = [
        Correction(seat, seat.person, person)
        for seat, person in zip(seats, known, strict=True)
        if person != seat.person
    ]
    found = set(matches)
    others = (seat for at, seat in enumerate(seats) if at not in found)
    plan.absent = [x.person for x in others if x.row.role == "learner" and x.row.active]
    plan.skipped.sort(key=lambda skipped: skipped.line)
    return plan


def import_roster(session: Session, member: Member, roster: Roster) -> Plan:
    class_id = member.classroom.id
    lock_roster(session, class_id)
    plan = plan_import(session, class_id, roster)
    for each in plan.changed:  # first, since one may take over what another gives up
        each.seat.row.email = each.seat.row.student_id = None
    session.flush()
    pairs = [(each.seat, each.after) for each in plan.changed]
    pairs += [(Seat(Enrolment(class_id=class_id, revision=-1), None), each) for each in plan.added]
    for seat, person in pairs:
        row = seat.row
        row.name, row.email, row.student_id = person.name, person.email, person.student_id
        row.section, row.revision = person.section, row.revision + 1
        session.add(row)
    save_aliases(session, "username", [(seat, x.username) for seat, x in pairs if x.username])
    for each in plan.changed:
        history.record_edits(session, member, each.changes, enrolment_id=each.seat.row.id)
    if pairs:
        counts = f"{len(plan.added)} added, {len(plan.changed)} changed"
        history.record(session, member, f"Imported a roster: {counts}.")
    return plan


def _matches(learners: Sequence[Listed], known: list[Person]) -> list[int | Unclear | None]:
    matches = match_people([listed.person for listed in learners], known)
    # A row with nothing but a name would otherwise be added again by every import.
    taken = set(matches)
    namesakes: dict[str, list[int]] = defaultdict(list)
    for at in sorted(range(len(known)), key=lambda at: (not known[at].identifiers(), -at)):
        if at not in taken:
            namesakes[known[at].name.casefold()].append(at)
    for position, listed in enumerate(learners):
        if not listed.person.identifiers() and (free := namesakes[listed.person.name.casefold()]):
            matches[position] = free.pop()
    return matches


def _why_not(seat: Seat) -> str | None:
    if seat.row.role != "learner":
        return "on the staff of this class"
    if not seat.row.active:
        return "dropped from this class, and stays so"
    if seat.unconfirmed:
        return f"matches {seat.row.name}, who joined by code: confirm them under People first"
    return None


def _corrected(known: Person, listed: Person) -> Person:
    given = {name: value for name in Person.__slots__ if (value := getattr(listed, name))}
    if listed.student_id == (known.student_id or "").lstrip("0"):
        del given["student_id"]  # a spreadsheet has eaten its zeros
    return replace(known, **given)
