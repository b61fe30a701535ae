"""The review of what a learner got wrong."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.classes.withholding import withheld_from
from app.content.markdown import highlight
from app.content.models import Check, Option
from app.grading.report import Step
from app.jobs import submissions
from app.progress import checks, review
from app.web.bodies import CheckBody
from app.web.rendering import render, with_code
from app.web.services import Learner, Site, Visitor, found

router = APIRouter()


@router.get("/review", include_in_schema=False)
def review_page(request: Request, site: Site, user: Visitor) -> HTMLResponse:
    with site.database() as session:
        left = review.review_for(session, user, site.course)
    return render(
        request, "review.html", user, review=left, as_check=_as_check, highlight=highlight
    )


@router.post("/api/submissions/{submission_id}/steps/{key}/review")
def label_again(
    site: Site, user: Learner, submission_id: str, key: str, body: CheckBody
) -> checks.Feedback:
    """Answered as a classify check with one option. The submission keeps its marks."""
    body.require_options(1)
    with site.database() as session:
        submission = found(submissions.find_visible(session, user, submission_id), "submission")
        # Before the step is looked for, or a 404 would tell that its label was right.
        withheld_from(session, user).refuse_practice(submission.exercise_id)
    step = found(review.wrong_step(submission, key), "step to review")
    feedback = checks.feedback_for(_as_check(step), body.chosen)
    if feedback.correct:
        with site.database.begin() as session:
            review.record_correction(session, submission, step)
    return feedback


def _as_check(step: Step) -> Check:
    place = f"on line {step.line} of" if step.line else "in"
    question = with_code(f"What kind of step is `{step.op}`, {place} your code?")
    code = Markup("<code>{}</code>").format(step.code or step.op)
    option = Option(code, with_code(step.reason or ""), correct="wide" in step.accepted)
    return Check(step.key, "classify", question, (option,))
