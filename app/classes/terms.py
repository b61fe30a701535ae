"""An assignment's dates and limits as they stand for one learner."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol
from zoneinfo import ZoneInfo

from app.classes.calendar import add_days
from app.db.class_tables import Adjustment, Assignment, Item

Phase = Literal["upcoming", "open", "late", "closed"]


class Accommodated(Protocol):
    """A seat, or just these two of its columns."""

    @property
    def extra_days(self) -> int: ...
    @property
    def extra_attempts(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Terms:
    assignment: Assignment
    zone: ZoneInfo
    due_at: datetime
    closes_at: datetime
    extra_attempts: int = 0
    excused: bool = False
    override: float | None = None

    @property
    def extended(self) -> bool:
        return self.due_at > self.assignment.due_at

    def limit_for(self, item: Item) -> int | None:
        limit = self.assignment.check_limit if item.is_check else self.assignment.attempt_limit
        return None if limit is None else limit + self.extra_attempts

    def phase_at(self, moment: datetime) -> Phase:
        if moment < self.assignment.opens_at:
            return "upcoming"
        if moment <= self.due_at:
            return "open"
        return "late" if moment <= self.closes_at else "closed"


def deadlines(
    assignment: Assignment, zone: ZoneInfo, extra_days: int, extension: datetime | None
) -> tuple[datetime, datetime]:
    """Due and close: the later of an accommodation and an extension. The late period moves too."""
    due_at = add_days(assignment.due_at, extra_days, zone)
    closes_at = add_days(assignment.closes_at, extra_days, zone)
    if extension is not None:
        due_at = max(due_at, extension)
        closes_at = max(closes_at, extension + (assignment.closes_at - assignment.due_at))
    return due_at, max(due_at, closes_at)


def terms_for(
    assignment: Assignment,
    zone: ZoneInfo,
    seat: Accommodated | None = None,
    adjustment: Adjustment | None = None,
) -> Terms:
    extra_days, extra_attempts = (seat.extra_days, seat.extra_attempts) if seat else (0, 0)
    dates = deadlines(assignment, zone, extra_days, adjustment.due_at if adjustment else None)
    if adjustment is None:
        return Terms(assignment, zone, *dates, extra_attempts)
    extra_attempts += adjustment.extra_attempts
    return Terms(assignment, zone, *dates, extra_attempts, adjustment.excused, adjustment.override)
