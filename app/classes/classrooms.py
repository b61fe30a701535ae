"""Starting, changing, copying and deleting a class."""

import secrets
from dataclasses import asdict, dataclass, fields, replace
from datetime import date

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Refused
from app.classes import assignments, history, members, roster, scores
from app.classes.calendar import add_days, zone_names
from app.classes.members import Member
from app.db.class_tables import Classroom, Enrolment
from app.db.grade_tables import Attempt
from app.db.tables import User

SAMPLE_DOMAIN = "sample.invalid"
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another


@dataclass(frozen=True, slots=True)
class ClassSettings:
    title: str
    time_zone: str
    term: str = ""
    assistants_extend: bool = False
    assistants_override: bool = False
    assistants_see_solutions: bool = False

    def __post_init__(self) -> None:
        if self.time_zone not in zone_names():
            raise Refused(f"“{self.time_zone}” is not a time zone. Use a name like Europe/Paris.")


def create(session: Session, user: User, settings: ClassSettings) -> Member:
    classroom = Classroom(**asdict(settings), join_code=_new_code())
    session.add(classroom)
    session.flush()
    person = roster.Person(user.shown_name, user.email)
    return Member(user, classroom, roster.enrol(session, classroom, person, "instructor", user))


def change(session: Session, member: Member, settings: ClassSettings, revision: int) -> None:
    scores.lock_seats(session, member.classroom.id)
    classroom = history.claim(session, Classroom, member.classroom.id, revision)
    moved = classroom.time_zone != settings.time_zone
    history.record_edits(session, member, history.edit(member, classroom, asdict(settings)))
    if moved:
        scores.refresh_class(session, classroom.id)


def set_joining(session: Session, member: Member, *, allowed: bool) -> None:
    """Either way, the old code stops working."""
    code = _new_code() if allowed else None
    session.execute(update(Classroom).filter_by(id=member.classroom.id).values(join_code=code))
    history.record(session, member, "Made a new join code." if allowed else "Closed joining.")


def copy(session: Session, member: Member, title: str, term: str, first_day: date) -> Member:
    """The settings and assignments, without the people. Each date keeps its time of day."""
    source, zone = member.classroom, member.classroom.zone
    settings = {each.name: getattr(source, each.name) for each in fields(ClassSettings)}
    twin = create(session, member.user, replace(ClassSettings(**settings), title=title, term=term))
    originals = members.assignments(session, member)
    for assignment in originals:
        days = (first_day - min(x.opens_at for x in originals).astimezone(zone).date()).days
        plan = assignments.Plan.of(assignment)
        shifted = replace(
            plan,
            opens_at=add_days(plan.opens_at, days, zone),
            due_at=add_days(plan.due_at, days, zone),
            closes_at=add_days(plan.closes_at, days, zone),
        )
        assignments.create(session, twin, shifted)
    return twin


def remove(session: Session, classroom: Classroom) -> None:
    scores.lock_seats(session, classroom.id)
    seats = select(Enrolment.id).filter_by(class_id=classroom.id)
    if classroom.sample:
        theirs = User.id.in_(seats.with_only_columns(Enrolment.user_id))
        invented = User.email.endswith(f"@{SAMPLE_DOMAIN}") & (User.role == "learner")
        session.execute(delete(User).where(theirs, invented))
    elif session.scalar(select(Attempt.id).where(Attempt.enrolment_id.in_(seats)).limit(1)):
        raise Refused("Learners have handed in work here, so the class cannot be deleted.")
    session.execute(delete(Classroom).filter_by(id=classroom.id))


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
