"""An LTI launch, step by step. Inside a frame, a browser may keep no cookie of ours at all."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from app.accounts import passwords, people, sign_ins
from app.accounts.refusals import Forbidden, Refused
from app.db.tables import User
from app.lms import handshakes
from app.lms.calls import origin_of
from app.lms.lti import admission, launches
from app.lms.lti.launches import Login, Signed
from app.web import framing
from app.web.forms import Fields, Line, Password, go_to
from app.web.rendering import render
from app.web.services import Services, Site, Visitor, browser_of

router = APIRouter(prefix="/lti")


class Answer(Fields):
    state: Line = ""
    id_token: str = ""
    error: str = ""
    error_description: str = ""


class Ticket(Fields):
    ticket: Line
    proof: Line = ""
    password: Password | None = None


def launch_url(request: Request) -> str:
    return f"{request.base_url}lti/launch"


@router.get("/login")
def login_by_link(request: Request, site: Site, login: Annotated[Login, Query()]) -> Response:
    begun = launches.begin(site.database, login, launch_url(request))
    response: Response = RedirectResponse(begun.url, 303)
    if target := login.lti_storage_target:
        storage = {"target": target, "origin": origin_of(begun.platform.auth_url)}
        state = {"storage": storage, "key": begun.state, "proof": begun.proof, "next": begun.url}
        response = _step(request, "store", state)
    cookie = framing.cookie(
        _proof_cookie(begun.state), begun.proof, handshakes.MINUTES * 60, "/lti"
    )
    response.headers.append("Set-Cookie", cookie)
    return response


@router.post("/login")
def login_by_form(request: Request, site: Site, login: Annotated[Login, Form()]) -> Response:
    return login_by_link(request, site, login)


@router.post("/launch")
def launch(request: Request, site: Site, answer: Annotated[Answer, Form()]) -> Response:
    if answer.error:
        said = (answer.error_description or answer.error)[:200]
        raise Forbidden(f"The platform did not sign you in: {said}")
    signed, login = launches.verify(site.database, answer.state, answer.id_token)
    if signed.is_proved_by(request.cookies.get(_proof_cookie(answer.state), "")):
        response = _proved(request, site, signed)
        response.headers.append(
            "Set-Cookie", framing.cookie(_proof_cookie(answer.state), "", 0, "/lti")
        )
        return response
    query = urlencode(login.model_dump(exclude={"lti_storage_target"}, exclude_none=True))
    state: dict[str, Any] = {"again": f"/lti/login?{query}"}
    if not login.lti_storage_target:
        return _step(request, "blocked", state)
    state["storage"] = {
        "target": login.lti_storage_target,
        "origin": origin_of(signed.platform.auth_url),
    }
    state |= {"key": answer.state, "ticket": launches.hold(site.database, signed, "launch")}
    return _step(request, "fetch", state)


@router.post("/proof")
def give_proof(request: Request, site: Site, form: Annotated[Ticket, Form()]) -> Response:
    return _proved(request, site, launches.release(site.database, form.ticket, form.proof))


@router.post("/account")
def choose_account(request: Request, site: Site, form: Annotated[Ticket, Form()]) -> Response:
    with site.database() as session:
        signed = launches.as_held(session, handshakes.peek(session, "password", form.ticket))
    proved = None
    if form.password:
        email, browser = signed.launch.address or "", browser_of(request)
        try:
            proved = passwords.check(site.database, email, form.password, browser)
        except Refused as refusal:
            return _ask_password(request, signed, form.ticket, str(refusal))
    with site.database.begin() as session:
        handshakes.take(session, "password", form.ticket)
    return _enter(request, site, signed, proved)


@router.get("/signed-in")
def is_signed_in(user: Visitor) -> int | None:
    return user.id if user else None


@router.post("/window")
def open_in_window(request: Request, site: Site, form: Annotated[Ticket, Form()]) -> Response:
    with site.database.begin() as session:
        left = handshakes.take(session, "window", form.ticket)
        user = people.find_account(session, left["user_id"])
        request.state.token = sign_ins.sign_in(session, user, browser_of(request))
    return go_to(request, left["path"])


def _proof_cookie(state: str) -> str:
    return f"lti_{sign_ins.digest(state)[:16]}"  # one page may hold several frames


def _proved(request: Request, site: Services, signed: Signed) -> Response:
    with site.database() as session:
        ask = admission.may_have_account(session, signed.platform, signed.launch)
    if ask:
        return _ask_password(request, signed, launches.hold(site.database, signed, "password"))
    return _enter(request, site, signed)


def _ask_password(request: Request, signed: Signed, ticket: str, problem: str = "") -> Response:
    shown = {"email": signed.launch.address, "platform": signed.platform, "problem": problem}
    return render(request, "lms/account.html", None, ticket=ticket, **shown)


def _enter(
    request: Request, site: Services, signed: Signed, proved: User | None = None
) -> Response:
    launch = signed.launch
    with site.database.begin() as session:
        admitted = admission.admit(session, signed.platform, launch, proved)
        user_id, path = admitted.user.id, _path(site, admitted, launch.lesson)
        if launch.is_picking and launch.picking:
            ticket = handshakes.leave(
                session,
                "pick",
                user_id=user_id,
                class_id=admitted.class_id,
                platform_id=signed.platform.id,
                deployment_id=launch.deployment_id,
                picking=launch.picking.model_dump(),
            )
            path = f"/lti/pick/{ticket}"
        token = sign_ins.sign_in(session, admitted.user, browser_of(request))
        framed = framing.is_framed(request.scope)
        ticket = handshakes.leave(session, "window", user_id=user_id, path=path) if framed else ""
    request.state.token = token
    if not framed:
        return RedirectResponse(path, 303)
    return _step(request, "arrive", {"user": user_id, "next": path, "ticket": ticket})


def _path(site: Services, admitted: admission.Admitted, lesson_id: str) -> str:
    if admitted.assignment_id:
        return f"/classes/{admitted.class_id}/assignments/{admitted.assignment_id}"
    if any(lesson.id == lesson_id for lesson in site.course.lessons):
        return f"/lessons/{lesson_id}"
    return f"/classes/{admitted.class_id}" if admitted.class_id else "/"


def _step(request: Request, step: str, state: dict[str, Any]) -> Response:
    return render(request, "lms/launch.html", None, state=state | {"step": step})
