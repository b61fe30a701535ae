"""X-rays. Each waits in the queue like a Run."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, ConfigDict, NonNegativeInt
from starlette.concurrency import run_in_threadpool

from app.classes.disclosure import shown_report
from app.classes.withholding import Withheld, withheld_from
from app.db.tables import Submission
from app.grading.program import Program
from app.grading.report import Report
from app.jobs import submissions
from app.jobs.dispatcher import JobStatus
from app.web.bodies import RunBody
from app.web.desks import AtADesk
from app.web.routes.jobs import cancel_run, show_run
from app.web.services import Learner, Site, found

router = APIRouter(prefix="/api")


class XrayBody(RunBody):
    step: NonNegativeInt | None = None


class SubmissionXrayBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    step: NonNegativeInt | None = None
    solution: bool = False  # of the model solution, in the submission's language


Graded = tuple[Submission, Report | None, Withheld]


def _submission(site: Site, user: Learner, submission_id: str) -> Graded:
    with site.database() as session:
        row = found(submissions.find_visible(session, user, submission_id), "submission")
        report = Report.model_validate_json(row.report_json) if row.report_json else None
        if report and getattr(shown_report(session, row, report), "withheld", False):
            raise HTTPException(403, "The X-ray opens when the assignment's feedback is released.")
        return row, report, withheld_from(session, user, row.exercise_id)


@router.post("/xrays")
async def xray_on_course_tables(
    visit: AtADesk, site: Site, user: Learner, body: XrayBody
) -> JobStatus:
    job = await run_in_threadpool(site.dispatcher.xray, user, body.program(), None, body.step)
    return await visit.status_of(job)


@router.post("/submissions/{submission_id}/xrays")
async def xray_of_submission(
    visit: AtADesk,
    site: Site,
    user: Learner,
    graded: Annotated[Graded, Depends(_submission)],
    body: SubmissionXrayBody,
) -> JobStatus:
    row, report, withheld = graded
    exercise = found(site.course.exercises.get(row.exercise_id), "exercise")
    # A diagram gives the kinds away, so the labels must have been marked first.
    if not (report and report.cases) or (
        exercise.labelled and not all(step.label for step in report.steps)
    ):
        raise HTTPException(403, "The X-ray opens once your answer and its labels are graded.")
    program = submissions.program_of(row, exercise)
    if body.solution:
        if exercise.id in withheld.solutions:
            raise HTTPException(403, "An assignment has not released this solution yet.")
        if report.verdict != "passed":
            raise HTTPException(403, "The model solution's X-ray opens once you have passed.")
        language = program.language
        language = language if language in exercise.solutions else next(iter(exercise.solutions))
        program = Program(exercise.solutions[language], language)
    job = await run_in_threadpool(site.dispatcher.xray, user, program, exercise, body.step)
    return await visit.status_of(job)


router.get("/xrays/{run_id}", name="show_xray")(show_run)
router.post("/xrays/{run_id}/cancel", name="cancel_xray")(cancel_run)
