"""The rules that turn a learner's attempts into an assignment's score. No database here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from app.classes.calendar import days_late
from app.classes.terms import Terms
from app.db.class_tables import Item
from app.db.grade_tables import AttemptState


class Marked(NamedTuple):
    """The columns of an attempt that bear on a score."""

    id: int
    item_id: int
    accepted_at: datetime
    state: AttemptState
    free: bool
    marks: float
    label_marks: float | None


@dataclass(frozen=True, slots=True)
class AttemptScore:
    attempt: Marked
    number: int
    share: float  # of the item's points, before any penalty
    labels_from: int | None  # the number of an earlier attempt whose label marks stand
    days_late: int
    penalty: float  # from 0 to 1
    points: float


@dataclass(frozen=True, slots=True)
class ItemScore:
    item: Item
    attempts: tuple[AttemptScore, ...]
    counted: AttemptScore | None
    limit: int | None

    @property
    def used(self) -> int:
        return sum(not each.attempt.free for each in self.attempts)

    @property
    def left(self) -> int | None:
        return None if self.limit is None else max(0, self.limit - self.used)


@dataclass(frozen=True, slots=True)
class AssignmentScore:
    terms: Terms
    items: tuple[ItemScore, ...]
    earned: float | None  # by the attempts alone; None until one is graded
    points: float | None  # what goes in the gradebook
    before_penalty: float | None  # the same, for a system that applies its own late penalty
    accepted_at: datetime | None  # of the latest attempt that counts
    late: bool

    def of_item(self, item_id: int) -> ItemScore:
        return next(each for each in self.items if each.item.id == item_id)

    def of_attempt(self, attempt_id: int) -> AttemptScore:
        return next(x for each in self.items for x in each.attempts if x.attempt.id == attempt_id)


def score_assignment(terms: Terms, attempts: Iterable[Marked]) -> AssignmentScore:
    in_order = sorted(attempts, key=lambda each: (each.accepted_at, each.id))
    items = tuple(
        _score_item(terms, item, [each for each in in_order if each.item_id == item.id])
        for item in terms.assignment.items
    )
    counted = [(each.counted, each.item.points) for each in items if each.counted]
    earned = round(sum(each.points for each, _ in counted), 2) if counted else None
    unreduced = round(sum(round(x.share * most, 2) for x, most in counted), 2) if counted else None

    def decided(points: float | None) -> float | None:
        if terms.excused:
            return None
        return points if terms.override is None else terms.override

    return AssignmentScore(
        terms,
        items,
        earned,
        decided(earned),
        decided(unreduced),
        max((each.attempt.accepted_at for each, _ in counted), default=None),
        any(each.days_late for each, _ in counted),
    )


def _score_item(terms: Terms, item: Item, attempts: Sequence[Marked]) -> ItemScore:
    scored: list[AttemptScore] = []
    fixed: AttemptScore | None = None
    for number, attempt in enumerate(attempts, 1):
        label_marks, labels_from = attempt.label_marks, None
        if fixed and label_marks is not None:
            label_marks, labels_from = fixed.attempt.label_marks, fixed.number
        share = min(1.0, round(attempt.marks + (label_marks or 0), 4))
        days = days_late(attempt.accepted_at, terms.due_at, terms.zone)
        penalty = min(1.0, days * terms.assignment.late_percent / 100)
        points = round(item.points * share * (1 - penalty), 2)
        scored.append(AttemptScore(attempt, number, share, labels_from, days, penalty, points))
        if fixed is None and _fixes_labels(attempt):
            fixed = scored[-1]
    return ItemScore(item, tuple(scored), _counted(terms, scored), terms.limit_for(item))


def _fixes_labels(attempt: Marked) -> bool:
    # A label is a coin toss, so only the first marking of the labels can mean anything.
    return attempt.label_marks is not None and not attempt.free


def _counted(terms: Terms, scored: Sequence[AttemptScore]) -> AttemptScore | None:
    graded = [each for each in scored if each.attempt.state == "graded"]
    if terms.assignment.counts == "last":
        # An attempt that was given back can help, but never harm.
        last = [each for each in graded if not each.attempt.free][-1:]
        graded = [each for each in graded if each.attempt.free or each in last]
    # Of equals the earliest, so that work done on time is never called late.
    return max(graded, key=lambda each: each.points, default=None)
