"""The owner registers platforms, and each platform reads our keys and our configuration."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse

from app.db.lms_tables import Platform
from app.lms.lti import keys, platforms
from app.lms.lti.platforms import Registration
from app.web.forms import go_to
from app.web.rendering import render
from app.web.services import Id, Owner, Site

router = APIRouter()


@router.get("/lti/keys")
def public_keys(site: Site) -> dict[str, Any]:
    return keys.public_keys(site.database)


@router.get("/lti/canvas.json")
def canvas_configuration(request: Request) -> dict[str, Any]:
    return platforms.canvas_configuration(str(request.base_url).rstrip("/"))


@router.get("/platforms")
def platforms_page(request: Request, site: Site, owner: Owner) -> HTMLResponse:
    with site.database() as session:
        registered = platforms.registered(session)
    return render(request, "lms/platforms.html", owner, platforms=registered, base=request.base_url)


@router.post("/platforms")
def register(
    request: Request, site: Site, _: Owner, form: Annotated[Registration, Form()]
) -> Response:
    with site.database.begin() as session:
        platforms.save(session, Platform(), form)
    return go_to(request, "/platforms")


@router.post("/platforms/new-key")
def rotate_key(request: Request, site: Site, _: Owner) -> Response:
    with site.database.begin() as session:
        keys.rotate(session)
    return go_to(request, "/platforms")


@router.post("/platforms/{platform_id}")
def change(
    request: Request, site: Site, _: Owner, platform_id: Id, form: Annotated[Registration, Form()]
) -> Response:
    with site.database.begin() as session:
        platforms.save(session, platforms.find(session, platform_id), form)
    return go_to(request, "/platforms")


@router.post("/platforms/{platform_id}/delete")
def remove(request: Request, site: Site, _: Owner, platform_id: Id) -> Response:
    with site.database.begin() as session:
        platforms.remove(session, platforms.find(session, platform_id))
    return go_to(request, "/platforms")
