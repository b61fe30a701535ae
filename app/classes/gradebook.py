"""Learners by assignments, from the stored scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from app.classes import roster
from app.db.class_tables import Assignment, Enrolment
from app.db.grade_tables import Score
from app.db.tables import now

Status = Literal["missing", "late", "extended", "excused", "overridden"]


class Cell(NamedTuple):
    points: float | None
    possible: float
    accepted_at: datetime | None
    due_at: datetime
    late: bool = False
    excused: bool = False
    overridden: bool = False
    extended: bool = False
    missing: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    seat: Enrolment
    cells: list[Cell]

    @property
    def points(self) -> float:
        return round(sum(cell.points or 0 for cell in self.cells), 2)

    @property
    def possible(self) -> float:
        """Of the work that has a score or is missing."""
        return round(sum(x.possible for x in self.cells if x.missing or x.points is not None), 2)

    @property
    def percent(self) -> float | None:
        return round(100 * self.points / possible, 1) if (possible := self.possible) else None


class Tally(NamedTuple):
    scored: int = 0
    late: int = 0
    mean: float | None = None


def learners(
    class_id: int,
    assignments: Sequence[Assignment],
    words: str = "",
    section: str = "",
    status: Status | None = None,
) -> Select[Enrolment]:
    seats = roster.matching(class_id, words, section).where(roster.is_learner())
    if status is None:
        return seats
    theirs = (Score.assignment_id == Assignment.id) & (Score.enrolment_id == Enrolment.id)
    return seats.where(
        select(Assignment.id)
        .outerjoin(Score, theirs)
        .where(Assignment.id.in_([each.id for each in assignments]), _has(status))
        .correlate(Enrolment)
        .exists()
    )


def lines(
    session: Session, seats: Sequence[Enrolment], assignments: Sequence[Assignment]
) -> Iterator[Line]:
    """One at a time, from plain tuples: an export has tens of thousands of cells."""
    moment, stored = now(), defaultdict[int, dict[int, Any]](dict)
    columns = (Score.points, Score.accepted_at, Score.due_at, Score.late, Score.excused)
    for row in session.execute(
        select(Score.enrolment_id, Score.assignment_id, *columns, Score.overridden)
        .where(Score.enrolment_id.in_([seat.id for seat in seats]))
        .where(Score.assignment_id.in_([each.id for each in assignments]))
    ):
        stored[row[0]][row[1]] = row[2:]

    def cell(usual: Cell, values: Any) -> Cell:
        if values is None:
            return usual
        points, accepted_at, due_at, late, excused, overridden = values
        missing = points is None and not excused and due_at < moment
        flags = (late, excused, overridden, due_at > usual.due_at, missing)
        return Cell(points, usual.possible, accepted_at, due_at, *flags)

    blanks = [
        (each.id, Cell(None, each.points, None, each.due_at, missing=each.due_at < moment))
        for each in assignments
    ]
    return (
        Line(seat, [cell(usual, stored[seat.id].get(key)) for key, usual in blanks])
        for seat in seats
    )


def tallies(session: Session, class_id: int) -> defaultdict[int, Tally]:
    """By assignment."""
    rows = session.execute(
        select(
            Score.assignment_id,
            func.count(),
            func.count().filter(Score.late),
            func.avg(Score.points),
        )
        .join(Enrolment)
        .where(Enrolment.class_id == class_id, roster.is_learner(), Score.points.is_not(None))
        .group_by(Score.assignment_id)
    )
    return defaultdict(Tally, {key: Tally(*values) for key, *values in rows})


def _has(status: Status) -> ColumnElement[bool]:
    overdue = func.coalesce(Score.due_at, Assignment.due_at) < now()
    return {
        "missing": overdue & Score.points.is_(None) & Score.excused.is_not(True),
        "late": Score.late.is_(True),
        "extended": Score.due_at > Assignment.due_at,
        "excused": Score.excused.is_(True),
        "overridden": Score.overridden.is_(True),
    }[status]
