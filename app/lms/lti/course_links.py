"""What an instructor sees of, and decides about, a class's tie to a platform's course."""

from collections import Counter, defaultdict

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict, Refused
from app.classes import history, scores
from app.classes.members import Member
from app.classes.outbox import queue_scores
from app.db.class_tables import Assignment, Classroom, Enrolment
from app.db.lms_tables import CourseLink, Delivery, DeliveryState, LineItem, SeatAlias
from app.lms import handshakes
from app.lms.lti import line_items, membership
from app.lms.lti.messages import Participant


def link_of(session: Session, member: Member) -> CourseLink:
    if link := session.get(CourseLink, member.classroom.id):
        return link
    raise Refused("This class is not connected to a platform.")


def delivery_counts(session: Session, class_id: int) -> dict[int, Counter[DeliveryState]]:
    """For each assignment that has a column in the platform."""
    counts: dict[int, Counter[DeliveryState]] = defaultdict(Counter)
    for assignment_id, state, count in session.execute(
        select(LineItem.assignment_id, Delivery.state, func.count(Delivery.state))
        .join(Assignment)
        .outerjoin(Delivery, Delivery.assignment_id == LineItem.assignment_id)
        .where(Assignment.class_id == class_id)
        .group_by(LineItem.assignment_id, Delivery.state)
    ):
        counts[assignment_id][state] = count
    return dict(counts)


def deliveries(assignment_id: int) -> Select[Delivery, Enrolment]:
    """Those that need a look come first."""
    rows = select(Delivery, Enrolment).filter_by(assignment_id=assignment_id).join(Enrolment)
    return rows.order_by(Delivery.state == "sent", func.lower(Enrolment.name), Enrolment.id)


def send_again(session: Session, assignment: Assignment) -> None:
    stuck = select(Delivery.enrolment_id).filter_by(assignment_id=assignment.id)
    seat_ids = session.scalars(stuck.where(Delivery.state.in_(["refused", "waiting"]))).all()
    queue_scores(session, assignment.id, seat_ids)


def overwrite(session: Session, member: Member, assignment: Assignment, seat: Enrolment) -> None:
    queue_scores(session, assignment.id, [seat.id], overwrite=True)
    history.record(session, member, "Sent the score over the platform's.", assignment.id, seat.id)


def choose_penalties(session: Session, member: Member, *, by_platform: bool) -> None:
    scores.lock_seats(session, member.classroom.id)
    link = link_of(session, member)
    if link.platform_penalises != by_platform:
        link.platform_penalises = by_platform
        line_items.queue_class(session, link.class_id)
        who = link.platform.name if by_platform else "Spark Forge"
        history.record(session, member, f"Left late penalties to {who}.")


def connection_code(session: Session, member: Member) -> str:
    history.record(session, member, "Made a code to connect a platform's course.")
    return handshakes.leave(session, "connect", class_id=member.classroom.id)


def move(session: Session, member: Member, code: str) -> int:
    """Ties the course to the class that gave the code, whose id this returns."""
    link = link_of(session, member)
    class_id: int = handshakes.take(session, "connect", code.strip())["class_id"]
    gone, tied = session.get(Classroom, class_id) is None, session.get(CourseLink, class_id)
    if gone or tied:
        raise Conflict("The class that gave this code is gone, or is already connected.")
    alias = session.get(SeatAlias, member.seat.id) if member.seat else None
    if alias and alias.subject:
        me = {"user_id": alias.subject, "roles": ["Instructor"], "name": member.user.shown_name}
        membership.seat(session, class_id, Participant.model_validate(me), member.user)
    forget_ties(session, link.class_id)
    session.execute(update(CourseLink).filter_by(class_id=link.class_id).values(class_id=class_id))
    history.record(session, member, "Connected the platform's course to another class.")
    return class_id


def forget_ties(session: Session, class_id: int) -> None:
    assignments = select(Assignment.id).filter_by(class_id=class_id)
    session.execute(delete(LineItem).where(LineItem.assignment_id.in_(assignments)))
    seats = select(Enrolment.id).filter_by(class_id=class_id)
    session.execute(update(SeatAlias).where(SeatAlias.enrolment_id.in_(seats)).values(subject=None))
