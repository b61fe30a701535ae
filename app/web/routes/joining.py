"""The ways to get an account and a place: signing up, a join code, and an invitation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from sqlalchemy.orm import Session

from app.accounts import access, links, people
from app.accounts.throttle import guessing
from app.classes import joining
from app.db.class_tables import Classroom, Enrolment
from app.db.tables import User
from app.web.forms import Fields, Line, Password, go_to
from app.web.rendering import render
from app.web.services import Services, Site, Visitor, browser_of

router = APIRouter(include_in_schema=False)

_MOST_WRONG_CODES = 100  # from one address, which a whole class may share


class NewAccount(Fields):
    """Left empty by someone who is signed in."""

    name: Line = ""
    email: Line = ""
    password: Password = ""


AccountForm = Annotated[NewAccount, Form()]


@contextmanager
def _as_account(
    request: Request, site: Services, user: User | None, form: NewAccount
) -> Iterator[tuple[Session, User]]:
    """One transaction, so a refusal leaves neither a new account nor a spent invitation."""
    if user and user.has_account:
        with site.database.begin() as session:
            yield session, user
        return
    newcomer = people.Newcomer.of(form.name, form.email, form.password)
    with site.database.begin() as session:
        account, token = people.register(session, newcomer, browser_of(request))
        yield session, account
    request.state.token = token


async def _open_to_all(site: Site) -> None:
    if not access.guests_may_practise(site.settings):
        raise HTTPException(403, "On this server, an account needs a join code or an invitation.")


@router.get("/sign-up", dependencies=[Depends(_open_to_all)])
def sign_up_page(request: Request, user: Visitor) -> HTMLResponse:
    return render(request, "accounts/join.html", user, title="Make an account", seat=None)


@router.post("/sign-up", dependencies=[Depends(_open_to_all)])
def sign_up(request: Request, site: Site, user: Visitor, form: AccountForm) -> Response:
    with _as_account(request, site, user, form):
        return go_to(request, "/")


def _class_with_code(request: Request, site: Site, code: str) -> Classroom:
    limit = {f"codes from {browser_of(request).address}": _MOST_WRONG_CODES}
    with guessing(site.database, limit), site.database() as session:
        return joining.find_by_code(session, code)


Joinable = Annotated[Classroom, Depends(_class_with_code)]


@router.post("/join")
def enter_code(request: Request, site: Site, code: Annotated[Line, Form()]) -> Response:
    return go_to(request, f"/join/{_class_with_code(request, site, code).join_code}")


@router.get("/join/{code}")
def join_page(request: Request, user: Visitor, classroom: Joinable) -> HTMLResponse:
    return render(request, "accounts/join.html", user, title=f"Join {classroom.title}", seat=None)


@router.post("/join/{code}")
def join(
    request: Request, site: Site, user: Visitor, classroom: Joinable, form: AccountForm
) -> Response:
    with _as_account(request, site, user, form) as (session, account):
        seated = joining.join(session, classroom, account)
    return go_to(request, f"/classes/{classroom.id}" if seated else "/classes")


def _invited_to(site: Site, secret: str) -> Enrolment | None:
    """None for an invitation to teach on this site."""
    with site.database() as session:
        link = links.find(session, secret, "seat", "instructor")
        return session.get(Enrolment, link.enrolment_id) if link.enrolment_id else None


Invited = Annotated[Enrolment | None, Depends(_invited_to)]


@router.get("/invitations/{secret}")
def invitation_page(request: Request, site: Site, user: Visitor, seat: Invited) -> HTMLResponse:
    title = "Teach on Spark Forge"
    if seat:
        with site.database() as session:
            title = f"Join {session.get_one(Classroom, seat.class_id).title}"
    return render(request, "accounts/join.html", user, title=title, seat=seat)


@router.post("/invitations/{secret}")
def accept_invitation(
    request: Request, site: Site, user: Visitor, secret: str, seat: Invited, form: AccountForm
) -> Response:
    with _as_account(request, site, user, form) as (session, account):
        links.spend(session, secret, "seat", "instructor")
        if seat:
            joining.take_seat(session, seat, account)
        else:
            people.set_role(session, account, "instructor")
    return go_to(request, f"/classes/{seat.class_id}" if seat else "/classes")
