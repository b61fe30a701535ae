"""The platforms that the owner has registered."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.accounts.refusals import Conflict, Forbidden, NotFound
from app.db.lms_tables import CourseLink, Platform
from app.lms.calls import origin_of
from app.lms.lti.course_links import forget_ties
from app.lms.lti.messages import SCOPES

_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
_Required = Annotated[_Text, StringConstraints(min_length=1)]


class Registration(BaseModel):
    name: _Required
    issuer: _Required
    client_id: _Required
    deployment_ids: _Text = ""  # often known only once the tool is installed
    auth_url: _Required
    token_url: _Required
    keys_url: _Required
    audience: _Text = ""
    origins: _Required


def registered(session: Session) -> list[Platform]:
    return list(session.scalars(select(Platform).order_by(Platform.id)))


def find(session: Session, platform_id: int) -> Platform:
    if platform := session.get(Platform, platform_id):
        return platform
    raise NotFound("platform")


def find_by_issuer(session: Session, issuer: str, client_id: str | None) -> Platform:
    known = session.scalars(select(Platform).filter_by(issuer=issuer))
    found = [platform for platform in known if client_id in (None, platform.client_id)]
    if len(found) != 1:
        raise Forbidden(
            f"No single platform is registered here with the issuer “{issuer[:200]}” "
            f"and the client id “{(client_id or '')[:200]}”. The site's owner can register it."
        )
    return found[0]


def save(session: Session, platform: Platform, given: Registration) -> None:
    for url in (given.auth_url, given.token_url, given.keys_url):
        origin_of(url)
    lists = {
        "deployment_ids": re.findall(r"[^\s,]+", given.deployment_ids),
        "origins": [origin_of(url) for url in re.findall(r"[^\s,]+", given.origins)],
    }
    for name, value in (given.model_dump() | lists).items():
        setattr(platform, name, value)
    session.add(platform)
    try:
        session.flush()
    except IntegrityError:
        raise Conflict("That issuer and client id are already registered.") from None


def remove(session: Session, platform: Platform) -> None:
    """Its classes and their work stay."""
    classes = select(CourseLink.class_id).filter_by(platform_id=platform.id)
    for class_id in session.scalars(classes).all():
        forget_ties(session, class_id)
    session.delete(platform)


def framing_origins(session: Session) -> list[str]:
    return sorted({origin for each in session.scalars(select(Platform.origins)) for origin in each})


def canvas_configuration(site: str) -> dict[str, Any]:
    """What Canvas reads when a developer key is made from a URL."""
    launch = f"{site}/lti/launch"
    picking = {"message_type": "LtiDeepLinkingRequest", "selection_height": 700}
    placements: list[dict[str, Any]] = [
        {"placement": "assignment_selection", **picking},
        {"placement": "link_selection", **picking},
        {"placement": "course_navigation", "message_type": "LtiResourceLinkRequest"},
    ]
    return {
        "title": "Spark Forge",
        "description": "PySpark lessons and auto-graded assignments",
        "oidc_initiation_url": f"{site}/lti/login",
        "target_link_uri": launch,
        "public_jwk_url": f"{site}/lti/keys",
        "scopes": list(SCOPES),
        "custom_fields": {"time_zone": "$Person.address.timezone"},
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "privacy_level": "public",
                "settings": {"placements": [x | {"target_link_uri": launch} for x in placements]},
            }
        ],
    }
