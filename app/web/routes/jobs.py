"""Run and Submit. These routes are async, so a request that waits holds no thread."""

from typing import Annotated

from fastapi import APIRouter, Depends
from starlette.concurrency import run_in_threadpool

from app.jobs import submissions
from app.jobs.dispatcher import JobStatus
from app.jobs.queue import Job
from app.jobs.submissions import Answer, Attempt
from app.jobs.warm_up import SparkStatus
from app.web.bodies import LabelledCode, RunBody, SubmissionBody
from app.web.desks import AtADesk, Wait
from app.web.services import Learner, Site, ThisExercise, Visitor, found, token_may

router = APIRouter(prefix="/api")

CANCEL_WAIT_SECONDS = 5


def _run(site: Site, user: Visitor, run_id: str) -> Job:
    return found(site.dispatcher.find_run(user, run_id) if user else None, "run")


def _submission(site: Site, user: Visitor, submission_id: str) -> Job:
    job = site.dispatcher.find_submission(user, submission_id) if user else None
    return found(job, "submission")


OwnRun = Annotated[Job, Depends(_run)]
OwnSubmission = Annotated[Job, Depends(_submission)]


@router.get("/status")
async def spark_status(site: Site, wait: Wait = 0) -> SparkStatus:
    return await site.warm_up.wait(wait)


@router.post("/runs")
async def run_on_course_tables(
    visit: AtADesk, site: Site, user: Learner, body: RunBody
) -> JobStatus:
    job = await run_in_threadpool(site.dispatcher.run, user, body.program())
    return await visit.status_of(job)


@router.post("/exercises/{exercise_id}/runs")
async def run_on_visible_case(
    visit: AtADesk, site: Site, exercise: ThisExercise, user: Learner, body: RunBody
) -> JobStatus:
    job = await run_in_threadpool(site.dispatcher.run, user, body.program(), exercise)
    return await visit.status_of(job)


@router.get("/runs/{run_id}")
async def show_run(visit: AtADesk, job: OwnRun) -> JobStatus:
    return await visit.status_of(job)


@router.post("/runs/{run_id}/cancel")
async def cancel_run(site: Site, job: OwnRun) -> JobStatus:
    site.dispatcher.cancel_run(job)
    return await site.dispatcher.wait(job, CANCEL_WAIT_SECONDS)


@router.post("/exercises/{exercise_id}/submissions", dependencies=[token_may("submit")])
async def submit(
    visit: AtADesk, site: Site, exercise: ThisExercise, user: Learner, body: SubmissionBody
) -> JobStatus:
    answer = Answer(
        exercise.id, body.program(), body.labels, body.request_id, None, visit.arrived_at
    )
    job = await run_in_threadpool(site.dispatcher.submit, user, exercise, answer)
    return await visit.status_of(job)


@router.get("/exercises/{exercise_id}/submissions")
def list_attempts(site: Site, exercise: ThisExercise, user: Visitor) -> list[Attempt]:
    with site.database() as session:
        return submissions.attempts(session, user, exercise.id)


@router.get("/submissions/{submission_id}", dependencies=[token_may("submit", "grades")])
async def show_submission(visit: AtADesk, job: OwnSubmission) -> JobStatus:
    return await visit.status_of(job)


@router.get("/submissions/{submission_id}/code")
def show_submitted_code(site: Site, user: Visitor, submission_id: str) -> LabelledCode:
    with site.database() as session:
        row = submissions.find_visible(session, user, submission_id) if user else None
    row = found(row, "submission")
    # Labels that were sent in order have no step keys to be restored under.
    labels = row.labels if isinstance(row.labels, dict) else {}
    return LabelledCode.model_validate(
        {"source": row.source, "language": row.language, "labels": labels}
    )


@router.post("/submissions/{submission_id}/cancel")
async def cancel_submission(site: Site, job: OwnSubmission) -> JobStatus:
    await run_in_threadpool(site.dispatcher.cancel_submission, job)
    return await site.dispatcher.wait(job, CANCEL_WAIT_SECONDS)
