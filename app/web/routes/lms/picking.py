"""Deep Linking: staff pick the lessons and assignments that the platform's course links to."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse

from app.accounts.refusals import NotFound
from app.classes import members
from app.db.class_tables import Assignment
from app.db.lms_tables import CourseLink, Platform
from app.db.tables import User
from app.lms import handshakes
from app.lms.calls import origin_of
from app.lms.lti import deep_linking, platforms
from app.lms.lti.messages import Picking
from app.web.rendering import render
from app.web.routes.lms.launches import launch_url
from app.web.services import Account, Site, found

router = APIRouter(prefix="/lti/pick")


@dataclass(frozen=True, slots=True)
class Pick:
    user: User
    platform: Platform
    deployment_id: str
    picking: Picking
    link: CourseLink | None
    assignments: list[Assignment]


def _pick(site: Site, user: Account, ticket: str) -> Pick:
    with site.database() as session:
        left = handshakes.peek(session, "pick", ticket)
        if left["user_id"] != user.id:
            raise NotFound("request")
        link, assignments = None, []
        if class_id := left["class_id"]:
            link = session.get(CourseLink, class_id)
            assignments = members.assignments(session, members.find_member(session, user, class_id))
        platform = platforms.find(session, left["platform_id"])
    picking = Picking.model_validate(left["picking"])
    return Pick(user, platform, left["deployment_id"], picking, link, assignments)


ThisPick = Annotated[Pick, Depends(_pick)]


@router.get("/{ticket}")
def picker(request: Request, pick: ThisPick) -> HTMLResponse:
    return render(request, "lms/picker.html", pick.user, pick=pick)


@router.post("/{ticket}")
def picked(
    request: Request, site: Site, pick: ThisPick, item: Annotated[list[str] | None, Form()] = None
) -> HTMLResponse:
    penalises = pick.link is not None and pick.link.platform_penalises
    offered = {f"lesson:{x.id}": deep_linking.lesson_item(x) for x in site.course.lessons} | {
        f"assignment:{x.id}": deep_linking.assignment_item(
            x, pick.picking, platform_penalises=penalises
        )
        for x in pick.assignments
    }
    items = [found(offered.get(key), "lesson or assignment") for key in item or ()]
    reply = deep_linking.reply(
        site.database, pick.platform, pick.deployment_id, pick.picking, items, launch_url(request)
    )
    url = pick.picking.deep_link_return_url
    request.state.form_origins = [origin_of(url), *pick.platform.origins]
    state = {"step": "reply", "url": url, "reply": reply}
    return render(request, "lms/launch.html", None, state=state)
