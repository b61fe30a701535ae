"""What a class finds hard. Each count is of learners, so that one who tries often counts once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, distinct, func, select
from sqlalchemy.orm import Session, aliased

from app.classes import roster
from app.classes.observations import MISTAKES
from app.db.class_tables import Assignment, Enrolment, Item
from app.db.grade_tables import Attempt, Observation, Score
from app.db.tables import now

STUCK_AFTER = 3
_MOST_SHOWN = 8
_MOST_STUCK = 50
_FULL = 0.9999  # marks are rounded to four places


class ItemStats(NamedTuple):
    assignment: Assignment
    item: Item
    tried: int
    passed: int
    attempts: int


class Count(NamedTuple):
    words: str
    learners: int
    out_of: int
    about: str  # an item's title, or an operation's true kind


class Stuck(NamedTuple):
    seat: Enrolment
    assignment: Assignment
    item: Item
    attempts: int
    latest: datetime


@dataclass(frozen=True, slots=True)
class Insight:
    items: list[ItemStats]
    mistakes: dict[str, list[Count]]  # by the title of their kind, the commonest first
    mislabelled: list[Count]
    wrong_options: list[Count]
    stuck: list[Stuck]


def gather(session: Session, assignments: Sequence[Assignment], section: str = "") -> Insight:
    places = {item.id: (each, item) for each in assignments for item in each.items}
    seats = select(Enrolment.id).where(roster.is_learner())
    seats = seats.filter_by(section=section) if section else seats
    scope = Attempt.enrolment_id.in_(seats) & (Attempt.state == "graded")
    counts = _item_counts(session, scope & Attempt.item_id.in_(places))
    items = [ItemStats(*place, *counts.get(key, (0, 0, 0))) for key, place in places.items()]
    seen = (
        select(Observation.kind, Observation.detail, func.count(distinct(Attempt.enrolment_id)))
        .join(Attempt)
        .where(scope, Attempt.item_id.in_(places))
        .group_by(Observation.kind, Observation.detail)
    )
    on_labels = Observation.kind.in_(("labelled", "mislabelled"))
    labels = {(kind, step): n for kind, step, n in session.execute(seen.where(on_labels))}
    mislabelled = [
        Count(step.partition(" ")[2], n, labels["labelled", step], step.partition(" ")[0])
        for (kind, step), n in labels.items()
        if kind == "mislabelled"
    ]
    by_kind = defaultdict(list)
    for kind, detail, learners, item_id in session.execute(
        seen.add_columns(Attempt.item_id).where(~on_labels).group_by(Attempt.item_id)
    ):
        tried = counts.get(item_id, (learners,))[0]
        by_kind[kind].append(Count(detail, learners, tried, places[item_id][1].title))
    options = _commonest(by_kind.pop("option", []))
    kinds = sorted(by_kind, key=lambda kind: -sum(each.learners for each in by_kind[kind]))
    mistakes = {MISTAKES[kind]: _commonest(by_kind[kind])[:4] for kind in kinds}
    return Insight(
        items, mistakes, _commonest(mislabelled), options, _stuck(session, scope, places)
    )


def _commonest(counts: list[Count]) -> list[Count]:
    return sorted(counts, key=lambda each: (-each.learners, each.words))[:_MOST_SHOWN]


def _item_counts(session: Session, scope: ColumnElement[bool]) -> dict[int, tuple[int, int, int]]:
    fixes_labels = Attempt.label_marks.is_not(None) & ~Attempt.free
    each = (
        select(
            Attempt.item_id,
            func.count().label("attempts"),
            func.max(Attempt.marks).label("marks"),
            func.max(Attempt.label_marks).label("label_marks"),
            func.min(case((fixes_labels, Attempt.id))).label("fixing"),
        )
        .where(scope)
        .group_by(Attempt.item_id, Attempt.enrolment_id)
        .subquery()
    )
    fixing = aliased(Attempt)
    passed = each.c.marks + func.coalesce(fixing.label_marks, each.c.label_marks, 0) >= _FULL
    rows = session.execute(
        select(each.c.item_id, func.count(), func.count().filter(passed), func.sum(each.c.attempts))
        .outerjoin(fixing, fixing.id == each.c.fixing)
        .group_by(each.c.item_id)
    )
    return {key: (tried, passes, int(attempts)) for key, tried, passes, attempts in rows}


def _stuck(
    session: Session, scope: ColumnElement[bool], places: dict[int, tuple[Assignment, Item]]
) -> list[Stuck]:
    """Still in time, with no right output after several attempts or after all that they had."""
    moment = now()
    exercises = [key for key, (_, item) in places.items() if not item.is_check]
    tries = (
        select(
            Attempt.item_id,
            Attempt.enrolment_id,
            func.count().label("attempts"),
            func.max(Attempt.accepted_at).label("latest"),
        )
        .where(scope, Attempt.item_id.in_(exercises))
        .group_by(Attempt.item_id, Attempt.enrolment_id)
        .having(func.count(Attempt.label_marks) == 0, func.max(Attempt.marks) < _FULL)
        .subquery()
    )
    rows = session.execute(
        select(Enrolment, tries.c.item_id, tries.c.attempts, tries.c.latest)
        .join(tries, tries.c.enrolment_id == Enrolment.id)
        .join(Item, Item.id == tries.c.item_id)
        .join(Assignment, Assignment.id == Item.assignment_id)
        .join(Score, (Score.assignment_id == Assignment.id) & (Score.enrolment_id == Enrolment.id))
        .where((Assignment.closes_at > moment) | (Score.due_at > moment), ~Score.excused)
        .where((tries.c.attempts >= STUCK_AFTER) | (tries.c.attempts >= Assignment.attempt_limit))
        .order_by(tries.c.latest.desc())
        .limit(_MOST_STUCK)
    )
    return [Stuck(seat, *places[key], attempts, latest) for seat, key, attempts, latest in rows]
