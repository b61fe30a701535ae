"""Dependencies that say what the caller is in this class, and find the records in the address."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from app.accounts.refusals import Conflict
from app.classes import catalogue, members
from app.classes.members import Member, Right
from app.content.models import Course
from app.db.class_tables import Assignment, Enrolment, Item
from app.db.grade_tables import Attempt
from app.web.services import Account, Id, Site


def _member(site: Site, user: Account, class_id: Id) -> Member:
    with site.database() as session:
        return members.find_member(session, user, class_id)


InClass = Annotated[Member, Depends(_member)]


def _holding(right: Right) -> Callable[[Member], Awaitable[Member]]:
    async def member_with_the_right(member: InClass) -> Member:
        member.require(right)
        return member

    return member_with_the_right


Enrolled = Annotated[Member, Depends(_holding("learn"))]
Staff = Annotated[Member, Depends(_holding("view"))]
Extender = Annotated[Member, Depends(_holding("extend"))]
Overrider = Annotated[Member, Depends(_holding("override"))]
Instructor = Annotated[Member, Depends(_holding("manage"))]


@dataclass(frozen=True, slots=True)
class Assigned:
    assignment: Assignment
    item: Item

    def offer_in(self, course: Course) -> catalogue.Offer:
        if offer := catalogue.offers(course).get(self.item.key):
            return offer
        raise Conflict(f"“{self.item.title}” is no longer in the course. Its scores are kept.")


def _assignment(site: Site, member: InClass, assignment_id: Id) -> Assignment:
    with site.database() as session:
        return members.find_assignment(session, member, assignment_id)


def _item(site: Site, member: InClass, item_id: Id) -> Assigned:
    with site.database() as session:
        return Assigned(*members.find_item(session, member, item_id))


def _seat(site: Site, member: InClass, seat_id: Id) -> Enrolment:
    with site.database() as session:
        return members.find_seat(session, member, seat_id)


def _attempt(site: Site, member: InClass, attempt_id: Id) -> Attempt:
    with site.database() as session:
        return members.find_attempt(session, member, attempt_id)


ThisAssignment = Annotated[Assignment, Depends(_assignment)]
ThisItem = Annotated[Assigned, Depends(_item)]
ThisSeat = Annotated[Enrolment, Depends(_seat)]
ThisAttempt = Annotated[Attempt, Depends(_attempt)]


def address(member: Member, *parts: object) -> str:
    return "/".join(("/classes", str(member.classroom.id), *map(str, parts)))
