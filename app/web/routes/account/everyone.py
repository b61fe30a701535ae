"""The owner's list of all accounts, and what they can do to each."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.accounts import links, people, sign_ins, tokens
from app.db.tables import User
from app.web import forms
from app.web.forms import go_to, reveal
from app.web.paging import Filters, page_of
from app.web.rendering import render
from app.web.services import Id, Owner, Site

router = APIRouter(include_in_schema=False)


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
