"""What the routes work with, and the dependencies that say who is asking."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from app.accounts import access, sign_ins, tokens
from app.accounts.owner import OwnerLink
from app.authoring.studio import Studio
from app.classes.withholding import withheld_from
from app.content.models import Course, Exercise, Lesson
from app.courses import trial
from app.db.account_tables import Scope
from app.db.database import Database
from app.db.tables import User
from app.jobs.changes import Changes
from app.jobs.dispatcher import Dispatcher
from app.jobs.warm_up import WarmUp
from app.settings import Settings

T = TypeVar("T")

NEEDS_ACCOUNT = "On this server, running code and saving work need an account."


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    database: Database
    changes: Changes
    dispatcher: Dispatcher
    warm_up: WarmUp
    owner_link: OwnerLink
    studio: Studio

    @property
    def course(self) -> Course:
        return self.dispatcher.course


def services_of(request: Request) -> Services:
    services: Services = getattr(request.state, "on_trial", request.app.state.services)
    return services


def found(record: T | None, what: str) -> T:
    if record is None:
        raise HTTPException(404, f"There is no such {what}.")
    return record


def _services(request: Request) -> Services:
    site = services_of(request)
    site.studio.live.hand_to(site.dispatcher)
    # A page on trial calls the same API as any other, so there it is known by its address.
    names = [request.path_params.get(key, "") for key in ("exercise_id", "lesson_id")]
    if request.url.path.startswith("/api/"):
        names.append(request.headers.get("referer", "").partition("?")[0])
    if any(name.endswith(trial.SUFFIX) for name in names):
        request.state.on_trial = _with_the_draft(request)
    return services_of(request)


def _with_the_draft(request: Request) -> Services:
    site = services_of(request)
    require_author(_visitor(request, site))
    reading = site.studio.draft.read()
    if reading.problems:
        raise HTTPException(409, f"The draft cannot be tried yet. {reading.problems[0]}")
    return replace(site, dispatcher=site.dispatcher.for_course(trial.on_trial(reading.course)))


Site = Annotated[Services, Depends(_services)]


# Dependencies that never block are async, which saves a hop to a thread.
async def _exercise(request: Request, site: Site, exercise_id: str) -> Exercise:
    exercise = found(site.course.exercises.get(exercise_id), "exercise")
    if exercise.private:
        return found(await run_in_threadpool(_if_reachable, request, site, exercise), "exercise")
    return exercise


def _if_reachable(request: Request, site: Site, exercise: Exercise) -> Exercise | None:
    user = _visitor(request, site)
    with site.database() as session:
        assigned = withheld_from(session, user, exercise.id).assigned
    return exercise if assigned or (user and user.teaches) else None


async def _lesson(site: Site, lesson_id: str) -> Lesson:
    return found(next((x for x in site.course.lessons if x.id == lesson_id), None), "lesson")


def browser_of(request: Request) -> sign_ins.Browser:
    address = request.client.host if request.client else ""
    return sign_ins.Browser(request.state.token, request.headers.get("user-agent", ""), address)


_BEARER = HTTPBearer(auto_error=False, scheme_name="PersonalToken")


def token_may(*scopes: Scope) -> Any:
    """Opens a route to personal tokens that have any of these scopes. No other route takes one."""

    def holder(site: Services, secret: str) -> User:
        with site.database() as session:
            held = tokens.holder(session, secret)
        if held is None:
            raise HTTPException(401, "This token is wrong, or has been revoked.")
        if not set(scopes) & set(held[1]):
            raise HTTPException(403, f"This needs a token with the scope “{scopes[0]}”.")
        return held[0]

    async def admit(
        request: Request, sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
    ) -> None:
        if sent:
            site = services_of(request)
            request.state.holder = await run_in_threadpool(holder, site, sent.credentials)

    return Depends(admit)


def _sent_a_token(request: Request) -> bool:
    return request.headers.get("authorization", "").lower().startswith("bearer ")


def _visitor(request: Request, site: Site) -> User | None:
    if _sent_a_token(request):
        holder: User | None = getattr(request.state, "holder", None)
        if holder is None:
            raise HTTPException(403, "A personal token cannot do this.")
        return holder
    with site.database() as session:
        return sign_ins.find_user(session, request.state.token)


def learner_if_allowed(request: Request, site: Site) -> User | None:
    if access.guests_may_practise(site.settings) and not _sent_a_token(request):
        return sign_ins.find_or_add_guest(site.database, request.state.token)
    user = _visitor(request, site)
    return user if access.may_practise(site.settings, user) else None


def _learner(request: Request, site: Site) -> User:
    if user := learner_if_allowed(request, site):
        return user
    raise HTTPException(403, NEEDS_ACCOUNT)


def require_author(user: Annotated[User | None, Depends(_visitor)]) -> User:
    if user is None or not user.teaches:
        raise HTTPException(403, "Only the owner, and instructors whom they invite, can do this.")
    return user


async def _account(user: Annotated[User | None, Depends(_visitor)]) -> User:
    if user is None or not user.has_account:
        raise HTTPException(401, "Sign in first.")
    return user


async def _owner(user: Annotated[User, Depends(_account)]) -> User:
    if user.role != "owner":
        raise HTTPException(403, "Only the owner can do this.")
    return user


# No dependency hands out a session. It would keep its connection while the request waits for
# another thread, and under load every thread can be waiting for that connection.
Visitor = Annotated[User | None, Depends(_visitor)]  # None until they have saved something
Learner = Annotated[User, Depends(_learner)]  # may run code and save work
Account = Annotated[User, Depends(_account)]
Author = Annotated[User, Depends(require_author)]
Owner = Annotated[User, Depends(_owner)]
Id = Annotated[int, Path(ge=0, lt=2**31)]
ThisExercise = Annotated[Exercise, Depends(_exercise)]
ThisLesson = Annotated[Lesson, Depends(_lesson)]
