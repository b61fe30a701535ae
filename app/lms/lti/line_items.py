"""Ties an assignment to its column in the platform's gradebook."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.refusals import Refused
from app.classes import scores
from app.classes.outbox import queue_scores
from app.db.class_tables import Assignment
from app.db.database import Database
from app.db.grade_tables import Score
from app.db.lms_tables import CourseLink, LineItem
from app.lms.calls import origin_of
from app.lms.lti.messages import LINE_ITEMS
from app.lms.lti.services import Services

_ONE = "application/vnd.ims.lis.v2.lineitem+json"
_MANY = "application/vnd.ims.lis.v2.lineitemcontainer+json"


def described(assignment: Assignment) -> dict[str, Any]:
    return {
        "label": assignment.title,
        "scoreMaximum": assignment.points,
        "resourceId": f"assignment-{assignment.id}",
    }


def tie(session: Session, assignment: Assignment, url: str) -> None:
    """Scores that were earned before are sent too."""
    origin_of(url)
    if session.scalar(select(LineItem.url).filter_by(assignment_id=assignment.id)) == url:
        return
    scores.lock_seats(session, assignment.class_id)
    session.execute(delete(LineItem).filter_by(assignment_id=assignment.id))
    session.add(LineItem(assignment_id=assignment.id, url=url))
    session.flush()
    scored = select(Score.enrolment_id).filter_by(assignment_id=assignment.id)
    queue_scores(session, assignment.id, session.scalars(scored).all())


def find_or_create(database: Database, link: CourseLink, assignment: Assignment) -> None:
    """For an assignment that has no link in the platform, or whose link nobody has opened."""
    name, url = link.platform.name, link.line_items_url
    if url is None or LINE_ITEMS not in link.scopes:
        raise Refused(f"{name} does not let us add columns. Add the assignment there as a link.")
    services, wanted = Services(database, link.platform), described(assignment)
    try:
        listed = (each for page in services.pages(url, LINE_ITEMS, _MANY) for each in page)
        found = next((x for x in listed if x.get("resourceId") == wanted["resourceId"]), None)
        address = str((found or services.post(url, LINE_ITEMS, _ONE, wanted).json())["id"])
    except (AttributeError, KeyError, TypeError):
        raise Refused(f"{name} described its gradebook in a way that cannot be read.") from None
    with database.begin() as session:
        tie(session, assignment, address)


def queue_class(session: Session, class_id: int, seat_ids: Collection[int] | None = None) -> None:
    tied = select(LineItem.assignment_id).join(Assignment).filter_by(class_id=class_id)
    scored = select(Score.assignment_id, Score.enrolment_id).where(Score.assignment_id.in_(tied))
    if seat_ids is not None and len(seat_ids) == 1:
        scored = scored.where(Score.enrolment_id.in_(seat_ids))
    seats = defaultdict(list)
    for assignment_id, seat_id in session.execute(scored):
        if seat_ids is None or seat_id in seat_ids:
            seats[assignment_id].append(seat_id)
    for assignment_id, each in seats.items():
        queue_scores(session, assignment_id, each)
