"""One attempt in full, and its review."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import NonNegativeInt
from starlette.concurrency import run_in_threadpool

from app.classes import adjustments, catalogue, dossier, reviews
from app.content.markdown import highlight
from app.content.models import Exercise
from app.db.tables import Submission
from app.grading.program import Program
from app.jobs.dispatcher import JobStatus
from app.jobs.submissions import program_of
from app.web.bodies import Body
from app.web.desks import AtADesk
from app.web.forms import Words, go_to
from app.web.rendering import render
from app.web.routes.classes.access import Enrolled, Extender, InClass, Staff, ThisAttempt, address
from app.web.services import Site, found

router = APIRouter(include_in_schema=False)

ATTEMPT = "/classes/{class_id}/attempts/{attempt_id}"


class StepChoice(Body):
    step: NonNegativeInt | None = None


@router.get(ATTEMPT)
def attempt_page(
    request: Request, site: Site, member: InClass, attempt: ThisAttempt
) -> HTMLResponse:
    with site.database() as session:
        file = dossier.of_attempt(session, member, attempt)
    offer = catalogue.offers(site.course).get(file.standing.item.key)
    return render(
        request,
        "classes/attempt.html",
        member.user,
        member=member,
        file=file,
        offer=offer,
        changed=offer is None or catalogue.version_of(offer.task) != attempt.task_version,
        highlight=highlight,
    )


@router.post(ATTEMPT + "/review")
def ask_for_review(
    request: Request,
    site: Site,
    member: Enrolled,
    attempt: ThisAttempt,
    form: Annotated[Words, Form()],
) -> Response:
    with site.database.begin() as session:
        reviews.ask(session, attempt, form.text)
    return go_to(request, address(member, "attempts", attempt.id))


@router.post(ATTEMPT + "/reply")
def reply_to_review(
    request: Request,
    site: Site,
    member: Staff,
    attempt: ThisAttempt,
    form: Annotated[Words, Form()],
) -> Response:
    with site.database.begin() as session:
        reviews.reply(session, member, attempt, form.text)
    return go_to(request, address(member, "attempts", attempt.id))


@router.post(ATTEMPT + "/give-back")
def give_back(request: Request, site: Site, member: Extender, attempt: ThisAttempt) -> Response:
    with site.database.begin() as session:
        adjustments.give_back(session, member, attempt)
    return go_to(request, address(member, "attempts", attempt.id))


def _code(site: Site, _member: Staff, attempt: ThisAttempt) -> tuple[Program, Exercise]:
    with site.database() as session:
        row = found(session.get(Submission, attempt.submission_id or ""), "submission")
    exercise = found(site.course.exercises.get(row.exercise_id), "exercise")
    return program_of(row, exercise), exercise


Code = Annotated[tuple[Program, Exercise], Depends(_code)]


@router.post(f"/api{ATTEMPT}/xrays")
async def xray_of_attempt(
    visit: AtADesk, site: Site, member: Staff, code: Code, body: StepChoice
) -> JobStatus:
    job = await run_in_threadpool(site.dispatcher.xray, member.user, *code, body.step)
    return await visit.status_of(job)


@router.post(f"/api{ATTEMPT}/evidence")
async def evidence_of_attempt(visit: AtADesk, site: Site, member: Staff, code: Code) -> JobStatus:
    job = await run_in_threadpool(site.dispatcher.evidence, member.user, *code)
    return await visit.status_of(job)
