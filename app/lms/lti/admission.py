"""Turns a verified launch into an account, a class, a seat, and a page to show."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.refusals import Forbidden, Refused
from app.classes.calendar import zone_names
from app.db.class_tables import Assignment, Classroom
from app.db.database import lock
from app.db.lms_tables import CourseLink, LineItem, Platform, PlatformAccount
from app.db.tables import User, now
from app.lms.lti import line_items, membership
from app.lms.lti.messages import SCORE, Launch


@dataclass(frozen=True, slots=True)
class Admitted:
    user: User
    class_id: int | None = None  # None for an observer, or a launch from outside any course
    assignment_id: int | None = None


def may_have_account(session: Session, platform: Platform, launch: Launch) -> bool:
    """At a first launch: whether someone signs in here with this address and a password."""
    known = session.get(PlatformAccount, (platform.id, launch.subject))
    if known or not launch.address:
        return False
    theirs = select(User.id).filter_by(email=launch.address).where(User.password_hash.is_not(None))
    return session.scalar(theirs) is not None


def admit(
    session: Session, platform: Platform, launch: Launch, proved: User | None = None
) -> Admitted:
    """`proved` is an account whose password they have just given."""
    lock(session, Platform.id, Platform.id == platform.id)  # a whole class may arrive at once
    user = _account(session, platform, launch, proved)
    if launch.is_picking and launch.role not in ("instructor", "assistant"):
        raise Forbidden("Only the staff of a course can add content to it.")
    if launch.context_id is None or launch.role is None:
        if launch.assignment:
            raise Forbidden("Only the learners and staff of the course can open this assignment.")
        return Admitted(user)
    link = _course(session, platform, launch)
    membership.seat(session, link.class_id, launch, user)
    if launch.is_picking or not launch.assignment:
        return Admitted(user, link.class_id)
    assignment = _assignment(session, link.class_id, launch)
    # If two links lead to one assignment, its scores follow the one that staff opened last.
    may_tie = launch.role != "learner" or not session.get(LineItem, assignment.id)
    if launch.line_item_url and SCORE in launch.scopes and may_tie:
        line_items.tie(session, assignment, launch.line_item_url)
    if launch.role == "learner" and not (assignment.published and assignment.opens_at <= now()):
        return Admitted(user, link.class_id)  # the class's page says when it opens
    return Admitted(user, link.class_id, assignment.id)


def _account(session: Session, platform: Platform, launch: Launch, proved: User | None) -> User:
    """Never found by email. Roles are kept per class, so the account itself gets no powers."""
    if known := session.get(PlatformAccount, (platform.id, launch.subject)):
        return session.get_one(User, known.user_id)
    user = proved or User(role="learner", name=membership.name_of(launch))
    session.add(user)
    session.flush()
    session.add(PlatformAccount(platform_id=platform.id, subject=launch.subject, user_id=user.id))
    return user


def _course(session: Session, platform: Platform, launch: Launch) -> CourseLink:
    key = {"platform_id": platform.id, "context_id": launch.context_id}
    title = launch.context_title or f"A course in {platform.name}"
    link = session.scalar(select(CourseLink).filter_by(**key))
    if link is None:
        zone = launch.time_zone if launch.time_zone in zone_names() else "UTC"
        classroom = Classroom(title=title, time_zone=zone)
        session.add(classroom)
        session.flush()
        link = CourseLink(class_id=classroom.id, **key)
        session.add(link)
    link.title, link.is_canvas = title, launch.product == "canvas"
    # Not every kind of launch names every service.
    link.members_url = launch.members_url or link.members_url
    link.line_items_url = launch.line_items_url or link.line_items_url
    link.scopes = launch.scopes or link.scopes or []
    return link


def _assignment(session: Session, class_id: int, launch: Launch) -> Assignment:
    """A copied course keeps its links, and a copied class keeps its titles."""
    in_class = session.scalars(select(Assignment).filter_by(class_id=class_id)).unique().all()
    found = [each for each in in_class if str(each.id) == launch.assignment] or [
        each for each in in_class if each.title == launch.assignment_title
    ]
    if len(found) != 1:
        raise Refused(
            f"This class has no assignment “{launch.assignment_title or launch.assignment}”. "
            "Its instructor can connect the class that has it, or pick the content again."
        )
    return found[0]
