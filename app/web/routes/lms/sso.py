"""Signing in with the school's OpenID Connect provider."""

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse

from app.accounts.refusals import Forbidden
from app.lms import sso
from app.web.routes.sign_in import own_page
from app.web.services import Site, browser_of, found

router = APIRouter(prefix="/sso")


@router.get("")
def begin(request: Request, site: Site, next: str = "") -> RedirectResponse:
    """For someone who is signed in, it connects their account."""
    provider = found(site.settings.sso, "single sign-on provider")
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return RedirectResponse("/sign-in", 303)  # another site must not start that for them
    then = own_page(next)
    url = sso.begin(site.database, provider, browser_of(request), _callback(request), then)
    return RedirectResponse(url, 303)


@router.get("/callback")
def finish(
    request: Request, site: Site, state: str = "", code: str = "", error: str = ""
) -> RedirectResponse:
    provider = found(site.settings.sso, "single sign-on provider")
    if error:
        raise Forbidden(f"You were not signed in. The provider said: {error[:100]}")
    request.state.token, then = sso.finish(
        site.database, provider, browser_of(request), _callback(request), state, code
    )
    return RedirectResponse(then, 303)


def _callback(request: Request) -> str:
    return f"{request.base_url}sso/callback"
