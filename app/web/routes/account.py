"""Signing in and out. Changing `request.state.token` changes the cookie."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import RedirectResponse

from app.accounts import sign_ins
from app.web.services import Site

router = APIRouter(include_in_schema=False)


@router.get("/sign-in/{secret}")
def sign_in_as_owner(request: Request, site: Site, secret: str) -> RedirectResponse:
    token = site.owner_link.redeem(secret, sign_ins.Browser(request.state.token))
    if token is None:
        raise HTTPException(
            403,
            "This sign-in link is wrong or has been used. "
            "The server prints a new one each time it starts.",
        )
    request.state.token = token
    return RedirectResponse("/", 303)


@router.post("/sign-out")
def sign_out(request: Request, site: Site) -> RedirectResponse:
    with site.database.begin() as session:
        sign_ins.sign_out(session, request.state.token)
    request.state.token = sign_ins.new_token()
    return RedirectResponse("/", 303)
