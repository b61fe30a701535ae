"""The list of classes, a class's first page, and its settings."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from app.classes import agenda, claims, classrooms, gradebook, members, reviews
from app.classes.calendar import zone_names
from app.classes.classrooms import ClassSettings
from app.db.grade_tables import ReviewRequest
from app.web.forms import Fields, Line, Revision, go_to
from app.web.paging import count_of
from app.web.rendering import render
from app.web.routes.classes.access import InClass, Instructor, address
from app.web.services import Account, Author, Site

router = APIRouter(prefix="/classes", include_in_schema=False)


class ClassForm(Fields):
    title: Line
    term: Line = ""
    time_zone: Line
    assistants_extend: bool = False
    assistants_override: bool = False
    assistants_see_solutions: bool = False
    revision: Revision = 0

    def settings(self) -> ClassSettings:
        return ClassSettings(**self.model_dump(exclude={"revision"}))


class CopyForm(Fields):
    title: Line
    term: Line = ""
    first_day: date = Field(ge=date(2000, 1, 1), lt=date(2200, 1, 1))


@router.get("")
def classes_page(request: Request, site: Site, user: Account) -> HTMLResponse:
    with site.database() as session:
        shown = {
            "places": members.memberships(session, user),
            "awaited": claims.awaited_by(session, user),
            "due": agenda.agenda(session, user),
        }
    return render(request, "classes/list.html", user, zones=zone_names(), **shown)


@router.post("")
def create_class(
    request: Request, site: Site, user: Author, form: Annotated[ClassForm, Form()]
) -> Response:
    with site.database.begin() as session:
        member = classrooms.create(session, user, form.settings())
    return go_to(request, address(member))


@router.get("/{class_id}")
def class_page(request: Request, site: Site, member: InClass) -> HTMLResponse:
    class_id = member.classroom.id
    with site.database() as session:
        if member.may("learn"):
            due = agenda.agenda(session, member.user, class_id)
            return render(request, "classes/agenda.html", member.user, member=member, due=due)
        waiting = reviews.in_class(class_id).where(ReviewRequest.answered_at.is_(None))
        return render(
            request,
            "classes/overview.html",
            member.user,
            member=member,
            assignments=members.assignments(session, member),
            tallies=gradebook.tallies(session, class_id),
            learners=count_of(session, gradebook.learners(class_id, [])),
            waiting=count_of(session, waiting),
            claims=count_of(session, claims.waiting(class_id)),
        )


@router.get("/{class_id}/settings")
def settings_page(request: Request, member: Instructor) -> HTMLResponse:
    return render(request, "classes/settings.html", member.user, member=member, zones=zone_names())


@router.post("/{class_id}/settings")
def save_settings(
    request: Request, site: Site, member: Instructor, form: Annotated[ClassForm, Form()]
) -> Response:
    with site.database.begin() as session:
        classrooms.change(session, member, form.settings(), form.revision)
    return go_to(request, address(member, "settings"))


@router.post("/{class_id}/copy")
def copy_class(
    request: Request,
    site: Site,
    member: Instructor,
    _user: Author,
    form: Annotated[CopyForm, Form()],
) -> Response:
    with site.database.begin() as session:
        twin = classrooms.copy(session, member, form.title, form.term, form.first_day)
    return go_to(request, address(twin))


@router.post("/{class_id}/delete")
def delete_class(request: Request, site: Site, member: Instructor) -> Response:
    with site.database.begin() as session:
        classrooms.remove(session, member.classroom)
    return go_to(request, "/classes")
