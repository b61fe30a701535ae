"""A class's tie to a platform's course: its roster, and where each score stands."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.classes import members
from app.db.lms_tables import CourseLink
from app.lms.lti import course_links, line_items, membership
from app.web.forms import Line, Secret, go_to, reveal
from app.web.paging import Filters, page_of
from app.web.rendering import render
from app.web.routes.classes.access import Instructor, Staff, ThisAssignment, ThisSeat, address
from app.web.services import Site

router = APIRouter(prefix="/classes/{class_id}/platform")


@router.get("")
def connection_page(request: Request, site: Site, member: Staff) -> HTMLResponse:
    with site.database() as session:
        shown = {
            "link": session.get(CourseLink, member.classroom.id),
            "assignments": members.assignments(session, member),
            "counts": course_links.delivery_counts(session, member.classroom.id),
        }
    return render(request, "lms/connection.html", member.user, member=member, **shown)


@router.post("/code")
def make_code(request: Request, site: Site, member: Instructor) -> Response:
    with site.database.begin() as session:
        code = course_links.connection_code(session, member)
    advice = (
        "Open Spark Forge from your course in the platform, and paste this on its Platform page. "
        "It works once, for an hour, and makes that course's teachers instructors here."
    )
    return reveal(request, member.user, Secret("Connection code", code, advice))


@router.post("/move")
def move(
    request: Request, site: Site, member: Instructor, code: Annotated[Line, Form()]
) -> Response:
    with site.database.begin() as session:
        class_id = course_links.move(session, member, code)
    return go_to(request, f"/classes/{class_id}/platform")


@router.post("/sync")
def sync_roster(request: Request, site: Site, member: Instructor) -> Response:
    with site.database() as session:
        link = course_links.link_of(session, member)
    membership.sync(site.database, member, link)
    return go_to(request, address(member, "platform"))


@router.post("/penalties")
def choose_penalties(
    request: Request, site: Site, member: Instructor, by_platform: Annotated[bool, Form()]
) -> Response:
    with site.database.begin() as session:
        course_links.choose_penalties(session, member, by_platform=by_platform)
    return go_to(request, address(member, "platform"))


@router.get("/assignments/{assignment_id}")
def deliveries_page(
    request: Request,
    site: Site,
    member: Staff,
    assignment: ThisAssignment,
    filters: Annotated[Filters, Query()],
) -> HTMLResponse:
    with site.database() as session:
        page = page_of(session, course_links.deliveries(assignment.id), filters.page)
    shown = {"member": member, "assignment": assignment, "page": page}
    return render(request, "lms/deliveries.html", member.user, **shown)


@router.post("/assignments/{assignment_id}/column")
def add_column(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment
) -> Response:
    with site.database() as session:
        link = course_links.link_of(session, member)
    line_items.find_or_create(site.database, link, assignment)
    return go_to(request, address(member, "platform"))


@router.post("/assignments/{assignment_id}/again")
def send_again(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment
) -> Response:
    with site.database.begin() as session:
        course_links.send_again(session, assignment)
    return go_to(request, address(member, "platform", "assignments", assignment.id))


@router.post("/assignments/{assignment_id}/overwrite/{seat_id}")
def overwrite(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment, seat: ThisSeat
) -> Response:
    with site.database.begin() as session:
        course_links.overwrite(session, member, assignment, seat)
    return go_to(request, address(member, "platform", "assignments", assignment.id))
