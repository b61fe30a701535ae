"""What a person's assignments keep from them for now, on every page and in the API."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session, aliased, lazyload

from app.accounts.refusals import Conflict
from app.classes.terms import deadlines, terms_for
from app.db.class_tables import Adjustment, Assignment, Classroom, Enrolment, Item, Release
from app.db.grade_tables import Attempt
from app.db.tables import User, now


@dataclass(frozen=True, slots=True)
class OpenItem:
    class_id: int
    item_id: int
    assignment: str  # its title


@dataclass(slots=True)
class Withheld:
    """Each set holds item keys: an exercise's id, or `lesson/check` for a knowledge check."""

    # Kinds, counterexamples and X-rays; a check's right answer and its explanations.
    feedback: set[str] = field(default_factory=set)
    hints: set[str] = field(default_factory=set)
    solutions: set[str] = field(default_factory=set)
    # These take answers only in their assignment, or practice would be attempts without limit.
    open: dict[str, OpenItem] = field(default_factory=dict)
    assigned: set[str] = field(default_factory=set)  # by any assignment that has opened
    released: set[str] = field(default_factory=set)  # its solution need not be earned

    def hides(self, key: str) -> bool:
        """Whether practice must neither mark this nor show its answer."""
        return key in self.feedback or key in self.open

    def refuse_practice(self, key: str) -> None:
        if item := self.open.get(key):
            raise Conflict(f"This is part of “{item.assignment}”, which is open. Answer it there.")
        if key in self.feedback:
            raise Conflict("This opens for practice when its assignment's feedback is released.")


def check_key(lesson_id: str, check_id: str) -> str:
    return f"{lesson_id}/{check_id}"


_classmate, _theirs = aliased(Enrolment), aliased(Adjustment)
_MOST_DAYS = (
    select(_classmate.extra_days)
    .where(_classmate.class_id == Assignment.class_id, _classmate.active)
    .order_by(_classmate.extra_days.desc())
    .limit(1)
    .scalar_subquery()
)
_LAST_EXTENSION = (
    select(func.max(_theirs.due_at))
    .join(_classmate, _classmate.id == _theirs.enrolment_id)
    .where(_theirs.assignment_id == Assignment.id, _classmate.active)
    .scalar_subquery()
)
_ATTEMPTED = select(Attempt.id).where(Attempt.item_id == Item.id).exists()
# Built once, because every Submit by an account runs it.
_ASSIGNED = (
    select(Item, Assignment, Classroom, Enrolment, Adjustment, _MOST_DAYS, _LAST_EXTENSION)
    .select_from(Enrolment)
    .join(Classroom, Classroom.id == Enrolment.class_id)
    .join(Assignment, Assignment.class_id == Classroom.id)
    .join(Item, Item.assignment_id == Assignment.id)
    .outerjoin(
        Adjustment,
        (Adjustment.assignment_id == Assignment.id) & (Adjustment.enrolment_id == Enrolment.id),
    )
    .where(Enrolment.user_id == bindparam("user_id"), Enrolment.active)
    # Unpublishing an assignment for a while, to mend it, must release nothing.
    .where((Assignment.published & (Assignment.opens_at <= bindparam("now"))) | _ATTEMPTED)
    .options(lazyload(Assignment.items))
    .order_by(Assignment.due_at)
)
_ONE_ASSIGNED = _ASSIGNED.where(Item.key == bindparam("key"))


def withheld_from(session: Session, user: User | None, key: str | None = None) -> Withheld:
    """In one query, and none for a guest. With `key`, only that item is looked at."""
    withheld = Withheld()
    if user is None or user.role in ("guest", "owner"):
        return withheld
    moment = now()
    rows = session.execute(
        _ONE_ASSIGNED if key else _ASSIGNED, {"user_id": user.id, "now": moment, "key": key}
    )
    for item, assignment, classroom, seat, adjustment, most_days, last_extension in rows:
        withheld.assigned.add(item.key)
        own_close = terms_for(assignment, classroom.zone, seat, adjustment).closes_at
        _, last_close = deadlines(assignment, classroom.zone, most_days, last_extension)
        waiting = _waiting(moment, own_close, last_close)
        if seat.role == "learner":
            if assignment.published and assignment.opens_at <= moment <= own_close:
                withheld.open.setdefault(
                    item.key, OpenItem(seat.class_id, item.id, assignment.title)
                )
            if assignment.feedback_release in waiting:
                withheld.feedback.add(item.key)
            if assignment.hints_release in waiting:
                withheld.hints.add(item.key)
        trusted = seat.role == "instructor" or (
            seat.role == "assistant" and classroom.assistants_see_solutions
        )
        kept = assignment.solutions_release in waiting and not trusted
        (withheld.solutions if kept else withheld.released).add(item.key)
    withheld.released -= withheld.solutions
    return withheld


def last_close(session: Session, classroom: Classroom, assignment: Assignment) -> datetime:
    """When the last extension or accommodation ends."""
    latest = select(_MOST_DAYS, _LAST_EXTENSION).select_from(Assignment)
    most_days, last_extension = session.execute(latest.where(Assignment.id == assignment.id)).one()
    return deadlines(assignment, classroom.zone, most_days or 0, last_extension)[1]


def _waiting(moment: datetime, own_close: datetime, last_close: datetime) -> set[Release]:
    """The kinds of release that have not come yet."""
    waiting: set[Release] = {"held"}
    if moment <= own_close:
        waiting.add("own_close")
    if moment <= last_close:
        waiting.add("last_close")
    return waiting
