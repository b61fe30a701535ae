"""A person's own account, and the owner's list of all accounts."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.responses import HTMLResponse

from app.accounts import links, passwords, people, sign_ins, tokens
from app.accounts.refusals import NotFound
from app.classes.personal_data import everything_about
from app.db.account_tables import Scope
from app.db.tables import User
from app.web import forms
from app.web.forms import Fields, Line, Password, Secret, go_to, reveal
from app.web.paging import Filters, page_of
from app.web.rendering import render
from app.web.services import Account, Id, Owner, Site, browser_of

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


def _someone(site: Site, _owner: Owner, user_id: Id) -> User:
    with site.database() as session:
        return people.find_account(session, user_id)


Someone = Annotated[User, Depends(_someone)]


@router.get("/accounts")
def accounts_page(
    request: Request, site: Site, user: Owner, filters: Annotated[Filters, Query()]
) -> HTMLResponse:
    with site.database() as session:
        page = page_of(session, people.matching(filters.q), filters.page)
    return render(request, "accounts/accounts.html", user, page=page, filters=filters)


@router.post("/accounts/invitations")
def invite_instructor(request: Request, site: Site, user: Owner) -> Response:
    with site.database.begin() as session:
        secret = links.issue(session, "instructor")
    return reveal(request, user, forms.invitation_secret(request, "an instructor", secret))


@router.post("/accounts/{user_id}/reset")
def make_reset_link(request: Request, site: Site, user: Owner, person: Someone) -> Response:
    with site.database.begin() as session:
        secret = links.issue(session, "reset", user_id=person.id)
    return reveal(request, user, forms.reset_secret(request, person.shown_name, secret))


@router.post("/accounts/{user_id}/role")
def set_role(
    request: Request,
    site: Site,
    person: Someone,
    role: Annotated[Literal["learner", "instructor"], Form()],
) -> Response:
    with site.database.begin() as session:
        people.set_role(session, person, role)
    return go_to(request, "/accounts")


@router.post("/accounts/{user_id}/sign-out")
def sign_out_everywhere(request: Request, site: Site, person: Someone) -> Response:
    with site.database.begin() as session:
        sign_ins.revoke(session, person.id)
        tokens.revoke_all(session, person.id)
    return go_to(request, "/accounts")


@router.post("/accounts/{user_id}/delete")
def delete_account(request: Request, site: Site, person: Someone) -> Response:
    with site.database.begin() as session:
        people.delete_account(session, person)
    return go_to(request, "/accounts")
