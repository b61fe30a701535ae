"""Jinja, and what every page is given."""

import re
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from app.accounts import access
from app.db.tables import User
from app.resources import BUNDLE_ROOT
from app.web.services import NEEDS_ACCOUNT, services_of


def with_code(text: str) -> Markup:
    """Messages put code between backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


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
_templates.globals["LANGUAGE_NAMES"] = {"python": "Python", "sql": "SQL"}


def render(request: Request, template: str, user: User | None, **context: Any) -> HTMLResponse:
    site = services_of(request)
    html = _templates.get_template(template).render(
        context,
        user=user,
        course=site.course,
        folder_problems=site.studio.live.problems,
        path=request.url.path,
        nonce=request.state.nonce,
        spark=site.warm_up.status(),
        restriction=None if access.may_practise(site.settings, user) else NEEDS_ACCOUNT,
    )
    return HTMLResponse(html)
