"""A class's people, their invitations and their accommodations."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.accounts import links
from app.classes import claims, classrooms, exports, gradebook, history, joining, members, roster
from app.db.class_tables import ClassRole
from app.db.tables import User
from app.web import forms
from app.web.forms import Count, Fields, Line, Revision, go_to, reveal
from app.web.paging import Filters, count_of, page_of
from app.web.rendering import render
from app.web.routes.classes.access import Instructor, Staff, ThisSeat, address
from app.web.services import Site

router = APIRouter(prefix="/classes/{class_id}", include_in_schema=False)


class PersonForm(Fields):
    name: Line
    email: Line | None = None
    student_id: Line | None = None
    section: Line | None = None
    role: ClassRole = "learner"

    def person(self) -> roster.Person:
        return roster.Person(self.name, self.email, self.student_id, self.section)


class SeatForm(PersonForm):
    active: bool = False
    extra_days: Count = 0
    extra_attempts: Count = 0
    revision: Revision


class ClaimsForm(Fields):
    accept: bool
    claim: tuple[Line, ...] = ()


@router.get("/people")
def people_page(
    request: Request, site: Site, member: Staff, filters: Annotated[Filters, Query()]
) -> HTMLResponse:
    class_id = member.classroom.id
    with site.database() as session:
        page = page_of(session, roster.matching(class_id, filters.q, filters.section), filters.page)
        shown = {"page": page, "filters": filters, "sections": roster.sections(session, class_id)}
        shown["absent"] = count_of(session, roster.yet_to_join(class_id))
        shown["waiting"] = page_of(session, claims.waiting(class_id), 1)
        shown["unconfirmed"] = page_of(session, claims.unconfirmed(class_id), 1)
    return render(request, "classes/people.html", member.user, member=member, **shown)


@router.post("/people")
def add_person(
    request: Request, site: Site, member: Instructor, form: Annotated[PersonForm, Form()]
) -> Response:
    with site.database.begin() as session:
        seat = roster.enrol(session, member.classroom, form.person(), form.role)
        history.record(session, member, f"Enrolled them as {form.role}.", enrolment_id=seat.id)
        secret = joining.invite(session, seat)
    return reveal(request, member.user, forms.invitation_secret(request, seat.name, secret))


@router.post("/join-code")
def set_joining(
    request: Request, site: Site, member: Instructor, allowed: Annotated[bool, Form()]
) -> Response:
    with site.database.begin() as session:
        classrooms.set_joining(session, member, allowed=allowed)
    return go_to(request, address(member, "people"))


@router.post("/claims")
def decide_claims(
    request: Request, site: Site, member: Instructor, form: Annotated[ClaimsForm, Form()]
) -> Response:
    with site.database.begin() as session:
        joining.decide(session, member, form.claim, confirm=form.accept)
    return go_to(request, address(member, "people"))


@router.post("/invitations.csv")
def invite_everyone(request: Request, site: Site, member: Instructor) -> Response:
    """For a mail merge."""
    with site.database.begin() as session:
        seats = session.scalars(roster.yet_to_join(member.classroom.id)).all()
        secrets = links.issue_for_seats(session, [seat.id for seat in seats])
    rows = (
        (seat.name, seat.email, seat.student_id, forms.invitation_link(request, secret))
        for seat, secret in zip(seats, secrets, strict=True)
    )
    table = exports.as_csv([("Name", "Email", "Student id", "Invitation"), *rows])
    return forms.download(table, "invitations.csv", "text/csv")


@router.get("/people/{seat_id}")
def person_page(request: Request, site: Site, member: Instructor, seat: ThisSeat) -> HTMLResponse:
    with site.database() as session:
        assignments = members.published(session, member)
        shown = {
            "account": session.get(User, seat.user_id) if seat.user_id else None,
            "assignments": assignments,
            "line": next(gradebook.lines(session, [seat], assignments)),
            "changes": page_of(session, history.newest_first(enrolment_id=seat.id), 1).rows,
        }
    return render(request, "classes/person.html", member.user, member=member, seat=seat, **shown)


@router.post("/people/{seat_id}")
def save_person(
    request: Request,
    site: Site,
    member: Instructor,
    seat: ThisSeat,
    form: Annotated[SeatForm, Form()],
) -> Response:
    standing = roster.Standing(form.role, form.active, form.extra_days, form.extra_attempts)
    with site.database.begin() as session:
        roster.change(session, member, seat.id, form.person(), standing, form.revision)
    return go_to(request, address(member, "people"))


@router.post("/people/{seat_id}/invitation")
def invite(request: Request, site: Site, member: Instructor, seat: ThisSeat) -> Response:
    with site.database.begin() as session:
        secret = joining.invite(session, seat)
    return reveal(request, member.user, forms.invitation_secret(request, seat.name, secret))


@router.post("/people/{seat_id}/reset")
def make_reset_link(request: Request, site: Site, member: Instructor, seat: ThisSeat) -> Response:
    with site.database.begin() as session:
        secret = roster.reset_link(session, member, seat)
    return reveal(request, member.user, forms.reset_secret(request, seat.name, secret))
