"""Starting a regrade, watching it, and applying or discarding it."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse

from app.classes import gradebook, members, regrades, roster
from app.db.grade_tables import Regrade
from app.web.forms import go_to
from app.web.rendering import render
from app.web.routes.classes.access import Assigned, Instructor, ThisItem, address
from app.web.services import Id, Site

router = APIRouter(prefix="/classes/{class_id}", include_in_schema=False)


def _regrade(site: Site, member: Instructor, regrade_id: Id) -> tuple[Regrade, Assigned]:
    with site.database() as session:
        regrade = members.find_regrade(session, member, regrade_id)
        return regrade, Assigned(*members.find_item(session, member, regrade.item_id))


ThisRegrade = Annotated[tuple[Regrade, Assigned], Depends(_regrade)]


@router.post("/items/{item_id}/regrades")
def start_regrade(request: Request, site: Site, member: Instructor, assigned: ThisItem) -> Response:
    with site.database.begin() as session:
        regrade = regrades.start(
            session, member, assigned.item, assigned.offer_in(site.course).task
        )
    site.dispatcher.regrade(regrade.id)
    return go_to(request, address(member, "regrades", regrade.id))


@router.get("/regrades/{regrade_id}")
def regrade_page(request: Request, site: Site, member: Instructor, it: ThisRegrade) -> HTMLResponse:
    regrade, assigned = it
    with site.database() as session:
        progress = regrades.progress(session, regrade)
        moves = [] if progress.pending else regrades.preview(session, regrade, assigned.assignment)
        moved = {each.enrolment_id: each for each in moves}
        everyone = () if progress.pending else session.scalars(roster.matching(member.classroom.id))
        seats = [seat for seat in everyone if seat.id in moved]
        lines = list(gradebook.lines(session, seats, [assigned.assignment]))
    shown = {"regrade": regrade, "progress": progress, "moved": moved, "lines": lines}
    return render(
        request, "classes/regrade.html", member.user, member=member, assigned=assigned, **shown
    )


@router.post("/regrades/{regrade_id}/apply")
def apply_regrade(request: Request, site: Site, member: Instructor, it: ThisRegrade) -> Response:
    regrade, assigned = it
    task = assigned.offer_in(site.course).task
    with site.database.begin() as session:
        regrades.apply(session, member, regrade, assigned.assignment, task)
    return go_to(request, address(member, "regrades", regrade.id))


@router.post("/regrades/{regrade_id}/discard")
def discard_regrade(request: Request, site: Site, member: Instructor, it: ThisRegrade) -> Response:
    regrade, assigned = it
    with site.database.begin() as session:
        regrades.discard(session, regrade)
    return go_to(request, address(member, "assignments", assigned.assignment.id))
