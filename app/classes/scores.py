"""Reads what a score depends on, and stores the result. Every change goes through `refresh`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import ColumnElement, insert, select, true, update
from sqlalchemy.orm import Session

from app.classes.outbox import queue_scores
from app.classes.scoring import AssignmentScore, Marked, score_assignment
from app.classes.terms import terms_for
from app.db.class_tables import Adjustment, Assignment, Classroom, Enrolment
from app.db.database import lock
from app.db.grade_tables import Attempt, Score
from app.db.tables import now

Supposed = Mapping[int, tuple[float, float | None]]  # other marks and label marks, by attempt

_MARKED = [getattr(Attempt, name) for name in Marked._fields]
# Whatever was read before the lock was taken may be out of date.
_FRESH = {"populate_existing": True}


def lock_seats(session: Session, class_id: int, enrolment_id: int | None = None) -> None:
    """Take this before changing anything that a score or an attempt limit depends on."""
    lock(session, Enrolment.id, Enrolment.class_id == class_id, _only(Enrolment.id, enrolment_id))


def each_score(
    session: Session,
    assignment_id: int,
    enrolment_id: int | None = None,
    supposing: Supposed | None = None,
) -> Iterator[tuple[int, AssignmentScore]]:
    """By seat: for one, or else for all.

    One at a time, from plain tuples: a whole class's objects would keep the garbage collector busy.
    """
    session.flush()
    assignment = session.get_one(Assignment, assignment_id, execution_options=_FRESH)
    zone = session.get_one(Classroom, assignment.class_id, execution_options=_FRESH).zone
    theirs = (Adjustment.enrolment_id == Enrolment.id) & (Adjustment.assignment_id == assignment_id)
    seats = session.execute(
        select(Enrolment.id, Enrolment.extra_days, Enrolment.extra_attempts, Adjustment)
        .outerjoin(Adjustment, theirs)
        .where(Enrolment.class_id == assignment.class_id, _only(Enrolment.id, enrolment_id)),
        execution_options=_FRESH,
    ).all()
    attempts = defaultdict(list)
    for row in session.execute(
        select(Attempt.enrolment_id, *_MARKED)
        .where(Attempt.item_id.in_([item.id for item in assignment.items]))
        .where(_only(Attempt.enrolment_id, enrolment_id))
    ):
        attempts[row[0]].append(row[1:])
    for seat in seats:
        marked = [_supposed(Marked._make(each), supposing) for each in attempts[seat.id]]
        yield seat.id, score_assignment(terms_for(assignment, zone, seat, seat.Adjustment), marked)


def compute_one(session: Session, assignment_id: int, enrolment_id: int) -> AssignmentScore:
    return dict(each_score(session, assignment_id, enrolment_id))[enrolment_id]


def earned(
    session: Session, assignment_id: int, supposing: Supposed | None = None
) -> dict[int, float | None]:
    """By seat, what the attempts earn, even beneath an override."""
    return {key: x.earned for key, x in each_score(session, assignment_id, supposing=supposing)}


def refresh(
    session: Session, assignment: Assignment, enrolment_id: int | None = None
) -> dict[int, AssignmentScore]:
    """Brings the stored scores up to date, in the transaction that changed what they rest on."""
    lock_seats(session, assignment.class_id, enrolment_id)
    results = dict(each_score(session, assignment.id, enrolment_id))
    stored = {
        row.enrolment_id: row._mapping
        for row in session.execute(
            select(Score.__table__)
            .where(Score.assignment_id == assignment.id)
            .where(_only(Score.enrolment_id, enrolment_id))
        )
    }
    added: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    for seat_id, result in results.items():
        row = {"assignment_id": assignment.id, "enrolment_id": seat_id, **_columns(result)}
        if (old := stored.get(seat_id)) is None:
            if result.points is not None or result.terms.excused or result.terms.extended:
                added.append(row | {"changed_at": now()})
        elif any(old[name] != value for name, value in row.items()):
            changed.append(row | {"changed_at": now()})
    for statement, rows in ((insert(Score), added), (update(Score), changed)):
        if rows:
            session.execute(statement, rows)
    queue_scores(session, assignment.id, [row["enrolment_id"] for row in added + changed])
    return results


def refresh_class(session: Session, class_id: int, enrolment_id: int | None = None) -> None:
    for assignment in session.scalars(select(Assignment).filter_by(class_id=class_id)).unique():
        refresh(session, assignment, enrolment_id)


def _supposed(attempt: Marked, supposing: Supposed | None) -> Marked:
    if not supposing or attempt.id not in supposing:
        return attempt
    marks, label_marks = supposing[attempt.id]
    return attempt._replace(state="graded", marks=marks, label_marks=label_marks)


def _columns(result: AssignmentScore) -> dict[str, Any]:
    terms = result.terms
    return {
        "points": result.points,
        "before_penalty": result.before_penalty,
        "possible": terms.assignment.points,
        "accepted_at": result.accepted_at,
        "due_at": terms.due_at,
        "late": result.late,
        "excused": terms.excused,
        "overridden": terms.override is not None,
    }


def _only(column: Any, enrolment_id: int | None) -> ColumnElement[bool]:
    return true() if enrolment_id is None else column == enrolment_id
