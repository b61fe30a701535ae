"""Works off the queue of scores. Any number of processes may do so at once."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Refused
from app.background import repeating
from app.db.class_tables import Enrolment
from app.db.database import Database, rows_changed
from app.db.grade_tables import Score
from app.db.lms_tables import CourseLink, Delivery, DeliveryState, LineItem, SeatAlias
from app.db.tables import now
from app.lms.calls import CallFailed
from app.lms.lti.score_messages import Outgoing, send
from app.lms.lti.services import Services

POLL_SECONDS = 2.0
_CLAIM = timedelta(minutes=5)  # longer than all the calls for one score can take
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 15, 3600
_MOST_TRIES = 175  # about a week
_BATCH = 100
_APART = timedelta(seconds=1)  # Moodle refuses a second score within the same second


def deliver_due(database: Database, stopping: Callable[[], bool] = lambda: False) -> int:
    """Claims and sends each score that is due, and gives how many it tried."""
    tried = 0
    failing: set[int] = set()  # platforms that must not hold up the others with their time-outs
    while batch := _due(database, failing):
        for assignment_id, seat_id, platform_id in batch:
            if stopping():
                return tried
            if platform_id in failing:
                continue
            key = {"assignment_id": assignment_id, "enrolment_id": seat_id}
            with database.begin() as session:
                score = _claim(session, key)
            if score:
                tried += 1
                if not _deliver(database, key, score):
                    failing.add(platform_id)
    return tried


def delivering(database: Database) -> AbstractContextManager[None]:
    """Calls `deliver_due` in the background while the block runs."""
    return repeating(
        lambda stop: deliver_due(database, stop.is_set),
        POLL_SECONDS,
        "Scores could not be delivered. They stay queued.",
        patience=POLL_SECONDS,  # a call that is cut off is made again once its claim ends
    )


def _is_due() -> ColumnElement[bool]:
    free = Delivery.claimed_until.is_(None) | (Delivery.claimed_until < now())
    return (Delivery.state == "waiting") & (Delivery.due_at <= now()) & free


def _due(database: Database, failing: set[int]) -> list[Row[int, int, int]]:
    with database() as session:
        return list(
            session.execute(
                select(Delivery.assignment_id, Delivery.enrolment_id, CourseLink.platform_id)
                .join(Enrolment, Enrolment.id == Delivery.enrolment_id)
                .join(CourseLink, CourseLink.class_id == Enrolment.class_id)
                .where(_is_due(), CourseLink.platform_id.not_in(failing))
                .order_by(Delivery.due_at)
                .limit(_BATCH)
            )
        )


def _claim(session: Session, key: dict[str, int]) -> Outgoing | None:
    this = update(Delivery).filter_by(**key)
    if not rows_changed(session, this.where(_is_due()).values(claimed_until=now() + _CLAIM)):
        return None
    delivery, score = session.get_one(Delivery, key), session.get(Score, key)
    seat = session.get_one(Enrolment, delivery.enrolment_id)
    alias, link = session.get(SeatAlias, seat.id), session.get_one(CourseLink, seat.class_id)
    points = None
    if score and score.points is not None and score.possible and seat.role == "learner":
        as_graded_here = score.overridden or not link.platform_penalises
        points = score.points if as_graded_here else score.before_penalty
    if score is None or (points is None and not delivery.offered):
        session.delete(delivery)
        return None
    if alias is None or alias.subject is None:
        delivery.state, delivery.claimed_until = "refused", None
        delivery.message = f"Not known in {link.platform.name} yet. A launch or a sync links them."
        return None
    stamp = _stamp(delivery)
    # Stored before the call, since the score may arrive though we never hear so.
    offered = delivery.offered if points is None else [*delivery.offered, points / score.possible]
    rows_changed(session, this.values(stamp=stamp, offered=list(dict.fromkeys(offered))))
    url = session.get_one(LineItem, delivery.assignment_id).url
    return Outgoing(
        delivery, link, url, alias.subject, points, score.possible, score.accepted_at, stamp
    )


def _stamp(delivery: Delivery) -> datetime:
    """A retry keeps its time. A newer score gets a later one, whatever the clocks say."""
    if delivery.stamp is None:
        return delivery.queued_at
    return delivery.stamp if delivery.tries else max(delivery.queued_at, delivery.stamp + _APART)


def _deliver(database: Database, key: dict[str, int], score: Outgoing) -> bool:
    """False if the platform seems to be down."""
    tries = score.delivery.tries + 1
    state: DeliveryState
    wait = min(_FIRST_WAIT_SECONDS * 2 ** (tries - 1), _LONGEST_WAIT_SECONDS)
    try:
        state, message = send(Services(database, score.link.platform), score)
    except Refused as error:
        state, message = "refused", str(error)
        if isinstance(error, CallFailed) and error.may_pass and tries < _MOST_TRIES:
            state, wait = "waiting", max(wait, error.retry_after)
    facts: dict[str, Any] = {"claimed_until": None}
    if state == "sent":
        offered = [] if score.points is None else [score.points / score.possible]
        facts |= {"sent_at": now(), "sent_attempt_at": score.accepted_at, "offered": offered}
    elif state == "kept":
        facts["offered"] = score.delivery.offered
    this = update(Delivery).filter_by(**key)
    with database.begin() as session:
        rows_changed(session, this.values(facts))
        # If the score changed meanwhile, the row goes on waiting.
        unchanged = this.filter_by(version=score.delivery.version)
        due_at = now() + timedelta(seconds=wait)
        rows_changed(
            session, unchanged.values(state=state, message=message, tries=tries, due_at=due_at)
        )
    return state != "waiting"
