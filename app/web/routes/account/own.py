"""A person's own account: profile, password, sign-ins, tokens and data."""

import json
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.responses import HTMLResponse

from app.accounts import passwords, people, sign_ins, tokens
from app.accounts.refusals import NotFound
from app.classes import roster
from app.classes.personal_data import everything_about
from app.db.account_tables import Scope
from app.web import forms
from app.web.forms import Fields, Line, Password, Secret, go_to, reveal
from app.web.rendering import render
from app.web.services import Account, Id, Site, browser_of

router = APIRouter(include_in_schema=False)


class Profile(Fields):
    name: Line
    email: Line


class PasswordChange(Fields):
    current: Password = ""
    password: Password


class NewToken(Fields):
    name: Line
    scopes: tuple[Scope, ...] = ()


@router.get("/account")
def account_page(request: Request, site: Site, user: Account) -> HTMLResponse:
    with site.database() as session:
        held = {
            "sign_ins": sign_ins.of_user(session, user),
            "tokens": tokens.of_user(session, user),
        }
    current = sign_ins.digest(request.state.token)
    return render(request, "accounts/account.html", user, current=current, **held)


@router.post("/account")
def save_profile(
    request: Request, site: Site, user: Account, form: Annotated[Profile, Form()]
) -> Response:
    with site.database.begin() as session:
        roster.give_a_name(session, user, form.name)
        people.rename(session, user, form.name, form.email)
    return go_to(request, "/account")


@router.post("/account/password")
def change_password(
    request: Request, site: Site, user: Account, form: Annotated[PasswordChange, Form()]
) -> Response:
    browser = browser_of(request)
    request.state.token = passwords.change(
        site.database, user, form.current, form.password, browser
    )
    return go_to(request, "/account")


@router.post("/account/sign-ins/{digest}/revoke")
def revoke_sign_in(request: Request, site: Site, user: Account, digest: str) -> Response:
    with site.database.begin() as session:
        if not sign_ins.revoke(session, user.id, digest):
            raise NotFound("sign-in")
    return go_to(request, "/account")


@router.post("/account/tokens")
def create_token(
    request: Request, site: Site, user: Account, form: Annotated[NewToken, Form()]
) -> Response:
    with site.database.begin() as session:
        secret = tokens.create(session, user, form.name, set(form.scopes))
    advice = "It is shown only now. Put it in SPARK_FORGE_TOKEN for spark-forge submit."
    return reveal(request, user, Secret("Your new token", secret, advice))


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(request: Request, site: Site, user: Account, token_id: Id) -> Response:
    with site.database.begin() as session:
        tokens.revoke(session, user, token_id)
    return go_to(request, "/account")


@router.get("/account/data.json")
def export_own_data(site: Site, user: Account) -> Response:
    with site.database() as session:
        data = json.dumps(jsonable_encoder(everything_about(session, user)), indent=1)
    return forms.download(data.encode(), "spark-forge-data.json", "application/json")
