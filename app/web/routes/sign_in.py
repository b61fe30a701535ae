"""Signing in and out. Changing `request.state.token` changes the cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.accounts import links, passwords, people, sign_ins
from app.web.forms import Fields, Line, Password, go_to
from app.web.rendering import render
from app.web.services import Site, Visitor, browser_of

router = APIRouter(include_in_schema=False)


class SignInForm(Fields):
    email: Line
    password: Password
    next: str = ""


class NewPassword(Fields):
    password: Password


@router.get("/sign-in")
def sign_in_page(request: Request, user: Visitor, next: str = "") -> HTMLResponse:
    return render(request, "accounts/sign_in.html", user, next=next)


@router.post("/sign-in")
def sign_in(request: Request, site: Site, form: Annotated[SignInForm, Form()]) -> Response:
    browser = browser_of(request)
    request.state.token = passwords.sign_in(site.database, form.email, form.password, browser)
    return go_to(request, own_page(form.next))


def own_page(path: str) -> str:
    return path if re.fullmatch(r"(/[\w.%-]+)+", path, re.ASCII) else "/classes"


@router.get("/sign-in/{secret}")
def sign_in_as_owner(request: Request, site: Site, secret: str) -> RedirectResponse:
    token = site.owner_link.redeem(secret, browser_of(request))
    if token is None:
        raise HTTPException(
            403,
            "This sign-in link is wrong or has been used. "
            "`spark-forge owner-link` prints a new one.",
        )
    request.state.token = token
    return RedirectResponse("/classes", 303)


@router.post("/sign-out")
def sign_out(request: Request, site: Site) -> Response:
    with site.database.begin() as session:
        sign_ins.sign_out(session, request.state.token)
    request.state.token = sign_ins.new_token()
    return go_to(request, "/")


@router.get("/reset/{secret}")
def reset_page(request: Request, site: Site, user: Visitor, secret: str) -> HTMLResponse:
    with site.database() as session:
        account = people.find_account(session, links.find(session, secret, "reset").user_id or 0)
    return render(request, "accounts/reset.html", user, account=account)


@router.post("/reset/{secret}")
def reset_password(
    request: Request, site: Site, secret: str, form: Annotated[NewPassword, Form()]
) -> Response:
    request.state.token = passwords.reset(site.database, secret, form.password, browser_of(request))
    return go_to(request, "/classes")
