"""Setting, changing and deleting assignments."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.refusals import Refused
from app.classes import history, scores
from app.classes.members import Member
from app.db.class_tables import Assignment, Counts, Item, Release
from app.db.grade_tables import Attempt


class Part(NamedTuple):
    key: str
    title: str
    points: float


@dataclass(frozen=True, slots=True)
class Plan:
    title: str
    parts: tuple[Part, ...]
    opens_at: datetime
    due_at: datetime
    closes_at: datetime
    instructions: str = ""
    published: bool = True
    late_percent: float = 0.0
    attempt_limit: int | None = None
    check_limit: int | None = 1
    counts: Counts = "best"
    feedback_release: Release = "last_close"
    hints_release: Release = "last_close"
    solutions_release: Release = "last_close"

    def __post_init__(self) -> None:
        if not self.parts:
            raise Refused("Choose at least one exercise or knowledge check.")
        if self.due_at <= self.opens_at:
            raise Refused("The assignment must open before it is due.")
        if self.closes_at < self.due_at:
            raise Refused("The assignment cannot close before it is due.")
        if self.solutions_release == "at_once":
            raise Refused("Solutions cannot be released while the assignment is open.")

    @classmethod
    def of(cls, assignment: Assignment) -> "Plan":
        parts = tuple(Part(item.key, item.title, item.points) for item in assignment.items)
        return cls(parts=parts, **_rules(assignment))


def create(session: Session, member: Member, plan: Plan) -> Assignment:
    scores.lock_seats(session, member.classroom.id)
    items = [Item(position=at, **part._asdict()) for at, part in enumerate(plan.parts)]
    assignment = Assignment(class_id=member.classroom.id, items=items, **_rules(plan))
    session.add(assignment)
    session.flush()
    history.record(session, member, "Created the assignment.", assignment.id)
    scores.refresh(session, assignment)
    return assignment


def change(session: Session, member: Member, assignment_id: int, plan: Plan, revision: int) -> None:
    scores.lock_seats(session, member.classroom.id)
    assignment = history.claim(session, Assignment, assignment_id, revision)
    changes = history.edit(member, assignment, _rules(plan))
    former = {item.key: item for item in assignment.items}
    for position, part in enumerate(plan.parts):
        if item := former.pop(part.key, None):
            if item.points != part.points:
                changes.append(f"points of “{part.title}” from {item.points:g} to {part.points:g}")
            item.position, item.title, item.points = position, part.title, part.points
        else:
            assignment.items.append(Item(position=position, **part._asdict()))
            changes.append(f"the items, adding “{part.title}”")
    for item in former.values():
        if _attempted(session, [item]):
            raise Refused(f"“{item.title}” has attempts, so it stays. Give it 0 points instead.")
        assignment.items.remove(item)
        changes.append(f"the items, removing “{item.title}”")
    history.record_edits(session, member, changes, assignment.id)
    scores.refresh(session, assignment)


def remove(session: Session, member: Member, assignment: Assignment) -> None:
    scores.lock_seats(session, member.classroom.id)
    if _attempted(session, assignment.items):
        raise Refused("Learners have handed in work for this. Unpublish it instead.")
    session.execute(delete(Assignment).filter_by(id=assignment.id))
    history.record(session, member, f"Deleted the assignment “{assignment.title}”.")


def _rules(source: Plan | Assignment) -> dict[str, Any]:
    return {each.name: getattr(source, each.name) for each in fields(Plan) if each.name != "parts"}


def _attempted(session: Session, items: list[Item]) -> bool:
    theirs = select(Attempt.id).where(Attempt.item_id.in_([item.id for item in items]))
    return session.scalar(theirs.limit(1)) is not None
