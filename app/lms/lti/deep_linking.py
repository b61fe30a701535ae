"""The signed reply that puts chosen lessons and assignments into the platform's course."""

from collections.abc import Sequence
from typing import Any

from app.accounts.refusals import Refused
from app.accounts.sign_ins import new_token
from app.content.models import Lesson
from app.db.class_tables import Assignment
from app.db.database import Database
from app.db.lms_tables import Platform
from app.lms.lti import keys, line_items
from app.lms.lti.messages import CLAIM, DEEP_LINKING, Picking

_LINK = "ltiResourceLink"


def lesson_item(lesson: Lesson) -> dict[str, Any]:
    return {"title": lesson.title, "custom": {"lesson": lesson.id}}


def assignment_item(
    assignment: Assignment, picking: Picking, *, platform_penalises: bool
) -> dict[str, Any]:
    custom = {"assignment": str(assignment.id), "assignment_title": assignment.title}
    item: dict[str, Any] = {"title": assignment.title, "custom": custom}
    if picking.accept_lineitem and assignment.points:
        item["lineItem"] = line_items.described(assignment)
    if platform_penalises:  # without a due date, its late policy has nothing to act on
        item["submission"] = {"endDateTime": assignment.due_at.isoformat()}
    return item


def reply(
    database: Database,
    platform: Platform,
    deployment_id: str,
    picking: Picking,
    items: Sequence[dict[str, Any]],
    launch_url: str,
) -> str:
    if items and _LINK not in picking.accept_types:
        raise Refused(f"{platform.name} takes no links to a tool in this place.")
    if len(items) > 1 and not picking.accept_multiple:
        raise Refused(f"{platform.name} takes only one item in this place.")
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": new_token(),
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": "1.3.0",
        f"{CLAIM}deployment_id": deployment_id,
        f"{DEEP_LINKING}content_items": [{"type": _LINK, "url": launch_url, **x} for x in items],
    }
    echo = {} if picking.data is None else {f"{DEEP_LINKING}data": picking.data}
    return keys.sign(database, claims | echo)
