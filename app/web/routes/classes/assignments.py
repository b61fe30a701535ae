"""Setting an assignment, and its page."""

from datetime import datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field

from app.accounts.refusals import Refused
from app.authoring.private_copy import copy_privately
from app.classes import assignments, catalogue, gradebook, regrades, roster, withholding
from app.classes.assignments import Part, Plan
from app.classes.calendar import instant_of
from app.classes.members import Member
from app.content.models import Course
from app.db.class_tables import Assignment, Counts, Release
from app.db.tables import now
from app.web.forms import Fields, Line, Points, Revision, Text, go_to
from app.web.paging import page_of
from app.web.rendering import render
from app.web.routes.classes.access import InClass, Instructor, ThisAssignment, address
from app.web.routes.classes.gradebook import GradeFilters
from app.web.services import Author, Site, ThisExercise

router = APIRouter(include_in_schema=False)

ASSIGNMENTS = "/classes/{class_id}/assignments"
Limit = Annotated[int, Field(ge=1, le=1_000)]


class AssignmentForm(Fields):
    title: Line
    instructions: Text = ""
    published: bool = False
    chosen: tuple[Line, ...] = ()
    offered: tuple[Line, ...] = ()  # each key that the form showed, in step with `points`
    points: tuple[Points, ...] = ()
    opens_at: datetime
    due_at: datetime
    closes_at: datetime | None = None
    late_percent: float = Field(default=0.0, ge=0, le=100)
    attempt_limit: Limit | None = None
    check_limit: Limit | None = None
    counts: Counts = "best"
    feedback_release: Release = "last_close"
    hints_release: Release = "last_close"
    solutions_release: Release = "last_close"
    revision: Revision = 0

    def plan(self, member: Member, course: Course, former: Assignment | None = None) -> Plan:
        titles = {item.key: item.title for item in former.items} if former else {}
        titles |= {key: offer.title for key, offer in catalogue.offers(course).items()}
        points = dict(zip(self.offered, self.points, strict=False))
        if not set(self.chosen) <= titles.keys() & points.keys():
            raise Refused("Something that you chose is no longer in the course.")
        parts = tuple(Part(key, titles[key], points[key]) for key in dict.fromkeys(self.chosen))
        walls = {"opens_at": self.opens_at, "due_at": self.due_at}
        walls["closes_at"] = self.closes_at or self.due_at
        dates = {name: instant_of(wall, member.classroom.zone) for name, wall in walls.items()}
        rules = self.model_dump(exclude={"chosen", "offered", "points", "revision"})
        rules.update(dates)
        return Plan(parts=parts, **rules)


PlanForm = Annotated[AssignmentForm, Form()]


def _editor(request: Request, course: Course, member: Member, plan: Assignment) -> HTMLResponse:
    shown = {"member": member, "plan": plan, "offers": catalogue.offers(course)}
    return render(request, "classes/assignment_form.html", member.user, **shown)


@router.get("/classes/{class_id}/new-assignment")
def new_assignment_page(request: Request, site: Site, member: Instructor) -> HTMLResponse:
    zone = member.classroom.zone
    due_at = datetime.combine(now().astimezone(zone).date() + timedelta(days=7), time(23, 59), zone)
    blank = AssignmentForm(
        title="-", opens_at=now(), due_at=due_at, closes_at=due_at, check_limit=1
    )
    rules = blank.model_dump(exclude={"title", "published", "chosen", "offered", "points"})
    return _editor(request, site.course, member, Assignment(title="", published=True, **rules))


@router.post(ASSIGNMENTS)
def create_assignment(request: Request, site: Site, member: Instructor, form: PlanForm) -> Response:
    with site.database.begin() as session:
        assignment = assignments.create(session, member, form.plan(member, site.course))
    return go_to(request, address(member, "assignments", assignment.id))


@router.get(ASSIGNMENTS + "/{assignment_id}")
def assignment_page(
    request: Request,
    site: Site,
    member: InClass,
    assignment: ThisAssignment,
    filters: Annotated[GradeFilters, Query()],
) -> Response:
    if member.seat and member.may("learn"):
        own = address(member, "assignments", assignment.id, "learners", member.seat.id)
        return RedirectResponse(own, 303)
    with site.database() as session:
        page = page_of(session, filters.learners(member, [assignment]), filters.page)
        return render(
            request,
            "classes/assignment.html",
            member.user,
            member=member,
            assignment=assignment,
            offers=catalogue.offers(site.course),
            outdated=regrades.outdated(session, assignment, site.course),
            faulted=regrades.faulted(session, assignment),
            regrades=regrades.of_assignment(session, assignment),
            last_close=withholding.last_close(session, member.classroom, assignment),
            page=page,
            lines=list(gradebook.lines(session, page.rows, [assignment])),
            filters=filters,
            sections=roster.sections(session, member.classroom.id),
        )


@router.get(ASSIGNMENTS + "/{assignment_id}/edit")
def edit_assignment_page(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment
) -> HTMLResponse:
    return _editor(request, site.course, member, assignment)


@router.post(ASSIGNMENTS + "/{assignment_id}/edit")
def save_assignment(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment, form: PlanForm
) -> Response:
    plan = form.plan(member, site.course, assignment)
    with site.database.begin() as session:
        assignments.change(session, member, assignment.id, plan, form.revision)
    return go_to(request, address(member, "assignments", assignment.id))


@router.post(ASSIGNMENTS + "/{assignment_id}/delete")
def delete_assignment(
    request: Request, site: Site, member: Instructor, assignment: ThisAssignment
) -> Response:
    with site.database.begin() as session:
        assignments.remove(session, member, assignment)
    return go_to(request, address(member))


@router.post("/author/private-copies/{exercise_id}")
def make_private_copy(
    request: Request, site: Site, _user: Author, exercise: ThisExercise
) -> Response:
    return go_to(request, f"/author/edit/{copy_privately(site.studio.draft, exercise.id)}")
