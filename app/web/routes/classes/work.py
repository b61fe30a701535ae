"""One learner's assignment: doing it, how its score was reached, and what staff decide."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.classes import adjustments, history, reviews, scores
from app.classes.calendar import instant_of
from app.classes.withholding import withheld_from
from app.content.models import Exercise
from app.db.grade_tables import Attempt
from app.web import editors
from app.web.forms import Count, Fields, Line, Points, Revision, Words, go_to
from app.web.paging import page_of
from app.web.rendering import render
from app.web.routes.classes.access import (
    Extender,
    InClass,
    Overrider,
    Staff,
    ThisAssignment,
    ThisItem,
    ThisSeat,
    address,
)
from app.web.routes.classes.api import check_feedback
from app.web.services import Site

router = APIRouter(prefix="/classes/{class_id}", include_in_schema=False)

WORK = "/assignments/{assignment_id}/learners/{seat_id}"


class ExtensionForm(Fields):
    due_at: datetime | None = None
    extra_attempts: Count = 0
    excused: bool = False
    revision: Revision


class OverrideForm(Fields):
    override: Points | None = None
    reason: Line = ""
    revision: Revision


@router.get("/items/{item_id}")
def item_page(request: Request, site: Site, member: InClass, assigned: ThisItem) -> Response:
    offer, item = assigned.offer_in(site.course), assigned.item
    task = offer.task
    if member.seat is None or not member.may("learn"):  # staff try it as practice
        in_lesson = offer.lesson and f"/lessons/{offer.lesson.id}#check-{task.id}"
        return RedirectResponse(
            in_lesson if item.is_check and in_lesson else f"/exercises/{task.id}"
        )
    workspace = answer = None
    api = f"/api{address(member, 'items', item.id)}"
    with site.database() as session:
        result = scores.compute_one(session, item.assignment_id, member.seat.id)
        standing = result.of_item(item.id)
        if isinstance(task, Exercise):
            workspace = editors.for_exercise(session, member.user, task, item.id)
            workspace.state["submissionsUrl"] = f"{api}/submissions"
        elif standing.attempts:
            chosen = session.get_one(Attempt, standing.attempts[-1].attempt.id).chosen or []
            withheld = withheld_from(session, member.user, item.key)
            answer = check_feedback(task, chosen, item.key in withheld.feedback).model_dump()
    return render(
        request,
        "classes/item.html",
        member.user,
        member=member,
        offer=offer,
        terms=result.terms,
        standing=standing,
        workspace=workspace,
        answer=answer,
        api=api,
    )


@router.get(WORK)
def work_page(
    request: Request, site: Site, member: InClass, assignment: ThisAssignment, seat: ThisSeat
) -> HTMLResponse:
    about = {"assignment_id": assignment.id, "enrolment_id": seat.id}
    with site.database() as session:
        changes = page_of(session, history.newest_first(**about), 1) if member.may("view") else None
        return render(
            request,
            "classes/work.html",
            member.user,
            member=member,
            seat=seat,
            result=scores.compute_one(session, **about),
            adjustment=adjustments.find(session, **about),
            comments=adjustments.comments(session, **about),
            reviews=reviews.by_attempt(session, seat.id),
            changes=changes,
        )


@router.post(WORK + "/extension")
def extend(
    request: Request,
    site: Site,
    member: Extender,
    assignment: ThisAssignment,
    seat: ThisSeat,
    form: Annotated[ExtensionForm, Form()],
) -> Response:
    values = form.model_dump(exclude={"revision"})
    values["due_at"] = form.due_at and instant_of(form.due_at, member.classroom.zone)
    with site.database.begin() as session:
        adjustments.adjust(session, member, assignment, seat, values, form.revision)
    return go_to(request, request.url.path.removesuffix("/extension"))


@router.post(WORK + "/override")
def override(
    request: Request,
    site: Site,
    member: Overrider,
    assignment: ThisAssignment,
    seat: ThisSeat,
    form: Annotated[OverrideForm, Form()],
) -> Response:
    values = {"override": form.override}
    with site.database.begin() as session:
        adjustments.adjust(session, member, assignment, seat, values, form.revision, form.reason)
    return go_to(request, request.url.path.removesuffix("/override"))


@router.post(WORK + "/comments")
def comment(
    request: Request,
    site: Site,
    member: Staff,
    assignment: ThisAssignment,
    seat: ThisSeat,
    form: Annotated[Words, Form()],
) -> Response:
    with site.database.begin() as session:
        adjustments.comment(session, member, assignment.id, seat.id, form.text)
    return go_to(request, request.url.path.removesuffix("/comments"))
