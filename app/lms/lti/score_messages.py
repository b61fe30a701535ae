"""Sends one score by Assignment and Grade Services."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from app.db.lms_tables import CourseLink, Delivery, DeliveryState
from app.lms.calls import CallFailed
from app.lms.lti.messages import RESULTS, SCORE
from app.lms.lti.services import Services

_SCORE = "application/vnd.ims.lis.v1.score+json"
_RESULTS = "application/vnd.ims.lis.v2.resultcontainer+json"
_CANVAS = "https://canvas.instructure.com/lti/submission"


@dataclass(frozen=True, slots=True)
class Outgoing:
    delivery: Delivery
    link: CourseLink
    url: str  # of the line item
    subject: str
    points: float | None  # None takes back the score that we sent
    possible: float
    accepted_at: datetime | None
    stamp: datetime


def send(services: Services, score: Outgoing) -> tuple[DeliveryState, str]:
    name, replace = score.link.platform.name, score.delivery.overwrite
    if score.link.is_canvas and not replace:
        # With `prioritize_non_tool_grade` Canvas keeps any grade, ours included, and it clears a
        # grade whatever the flag says. So first see whose grade is there.
        there = _share_there(services, score) if RESULTS in score.link.scopes else None
        replace = there is not None and any(
            math.isclose(there, ours, abs_tol=1e-4) for ours in score.delivery.offered
        )
        if not replace and (there is not None or score.points is None):
            return "kept", f"A grade that was entered in {name} stays as it is."
    try:
        services.post(_below(score.url, "scores"), SCORE, _SCORE, _body(score, replace=replace))
    except CallFailed as error:
        if error.status == 409 or (error.status == 400 and "before last updated" in str(error)):
            return "kept", f"{name} already has this score, or a newer one."
        raise
    unseen = score.link.is_canvas and RESULTS not in score.link.scopes
    if unseen and score.delivery.sent_at and not replace:
        return "kept", f"{name} keeps its earlier grade, since it does not let us read results."
    return "sent", ""


def _body(score: Outgoing, *, replace: bool) -> dict[str, Any]:
    is_new = score.accepted_at not in (None, score.delivery.sent_attempt_at)
    body: dict[str, Any] = {
        "userId": score.subject,
        "timestamp": _moment(score.stamp),
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        # Canvas counts each new submission as an attempt, and takes its time only from those.
        _CANVAS: {"new_submission": is_new, "prioritize_non_tool_grade": not replace},
    }
    if score.points is not None:
        body |= {"scoreGiven": score.points, "scoreMaximum": score.possible}
    if score.accepted_at:
        body["submission"] = {"submittedAt": _moment(score.accepted_at)}
        body[_CANVAS]["submitted_at"] = _moment(score.accepted_at)  # for older releases
    return body


def _share_there(services: Services, score: Outgoing) -> float | None:
    url = httpx.URL(_below(score.url, "results")).copy_merge_params({"user_id": score.subject})
    answer = services.get(str(url), RESULTS, _RESULTS)
    try:
        graded = [each for each in answer.json() if each.get("resultScore") is not None]
        return graded[0]["resultScore"] / (graded[0].get("resultMaximum") or 1) if graded else None
    except (AttributeError, TypeError):
        raise CallFailed(f"{answer.host} sent results that cannot be read.") from None


def _below(url: str, name: str) -> str:
    """Moodle's line items have a query string, which must stay last."""
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}").geturl()


def _moment(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
