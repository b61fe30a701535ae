"""Edits that cannot overwrite each other, and the record of who made them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict
from app.classes.calendar import in_words
from app.classes.members import Member
from app.db.class_tables import Assignment, Enrolment, Revised
from app.db.database import rows_changed
from app.db.grade_tables import Change

R = TypeVar("R", bound=Revised)

_NAMES = {
    "opens_at": "opening",
    "due_at": "due date",
    "closes_at": "closing",
    "late_percent": "late penalty (% a day)",
    "check_limit": "attempts at a check",
    "counts": "score that counts",
    "active": "enrolled",
}


def claim(session: Session, table: type[R], record_id: int, seen: int) -> R:
    """The record to edit, unless someone has saved it since the form was made."""
    unchanged = update(table).filter_by(id=record_id, revision=seen)
    if not rows_changed(session, unchanged.values(revision=seen + 1)):
        raise Conflict(
            "Someone changed this after you opened the page, so yours was not saved. "
            "Reload to see their change."
        )
    return session.get_one(table, record_id, populate_existing=True)


def edit(member: Member, record: Revised, values: Mapping[str, Any]) -> list[str]:
    """Sets the values, and says in words which of them changed."""

    def shown(value: object) -> str:
        if isinstance(value, datetime):
            return in_words(value, member.classroom.zone)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:g}"
        return "none" if value in (None, "") else str(value)[:80]

    changes = []
    for name, value in values.items():
        if (old := getattr(record, name)) != value:
            setattr(record, name, value)
            title = _NAMES.get(name, name.replace("_", " "))
            changes.append(f"{title} from {shown(old)} to {shown(value)}")
    return changes


def record(
    session: Session,
    member: Member,
    text: str,
    assignment_id: int | None = None,
    enrolment_id: int | None = None,
) -> None:
    about = {"assignment_id": assignment_id, "enrolment_id": enrolment_id}
    session.add(Change(class_id=member.classroom.id, author_id=member.user.id, text=text, **about))


def record_edits(
    session: Session,
    member: Member,
    changes: list[str],
    assignment_id: int | None = None,
    enrolment_id: int | None = None,
    reason: str = "",
) -> None:
    if changes:
        text = f"Changed {'; '.join(changes)}." + (f" Reason: {reason}" if reason else "")
        record(session, member, text, assignment_id, enrolment_id)


def newest_first(**about: int) -> Select[Change, str, str]:
    """Each change, with the title of its assignment and the name of its learner."""
    return (
        select(Change, Assignment.title, Enrolment.name)
        .where(*(getattr(Change, name) == value for name, value in about.items()))
        .outerjoin(Assignment, Assignment.id == Change.assignment_id)
        .outerjoin(Enrolment, Enrolment.id == Change.enrolment_id)
        .order_by(Change.id.desc())
    )
