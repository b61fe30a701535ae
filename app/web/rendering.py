"""Jinja, and what every page is given."""

import re
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from app.accounts import access
from app.classes.calendar import in_words
from app.db.tables import User, now
from app.resources import BUNDLE_ROOT
from app.web.services import NEEDS_ACCOUNT, services_of


def with_code(text: str) -> Markup:
    """Messages put code between backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _when(moment: datetime, zone: ZoneInfo | None = None) -> Markup:
    """The page's script puts it in the reader's own time zone."""
    words = in_words(moment, zone or ZoneInfo("UTC"))
    return Markup('<time datetime="{}">{}</time>').format(moment.astimezone(UTC).isoformat(), words)


_templates = Environment(
    loader=FileSystemLoader(BUNDLE_ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.policies["json.dumps_kwargs"] = {}  # keeps the order of tabs and columns
_templates.filters["block_type"] = lambda block: type(block).__name__
_templates.filters["with_code"] = with_code
_templates.filters["when"] = _when
_templates.filters["number"] = lambda amount: f"{round(amount, 2):.10g}"
_templates.filters["wall_clock"] = lambda at, zone: f"{at.astimezone(zone):%Y-%m-%dT%H:%M}"
_templates.globals["now"] = now
_templates.globals["LANGUAGE_NAMES"] = {"python": "Python", "sql": "SQL"}


def render(request: Request, template: str, user: User | None, **context: Any) -> HTMLResponse:
    site = services_of(request)
    html = _templates.get_template(template).render(
        context,
        user=user,
        course=site.course,
        folder_problems=site.studio.live.source.problems,
        path=request.url.path,
        url=request.url,
        open_sign_up=access.guests_may_practise(site.settings),
        sso=site.settings.sso,
        nonce=request.state.nonce,
        spark=site.warm_up.status(),
        restriction=None if access.may_practise(site.settings, user) else NEEDS_ACCOUNT,
    )
    return HTMLResponse(html)
