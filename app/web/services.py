"""What the routes work with, and the dependencies that say who is asking."""

from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from app.accounts import access, sign_ins
from app.accounts.owner import OwnerLink
from app.authoring import trial
from app.authoring.studio import Studio
from app.content.models import Course, Exercise, Lesson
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


# Dependencies that never block are async, which saves a hop to a thread.
async def _services(request: Request) -> Services:
    # A page on trial calls the same API as any other, so there it is known by its address.
    names = [request.path_params.get(key, "") for key in ("exercise_id", "lesson_id")]
    if request.url.path.startswith("/api/"):
        names.append(request.headers.get("referer", "").partition("?")[0])
    if any(name.endswith(trial.SUFFIX) for name in names):
        request.state.on_trial = await run_in_threadpool(_with_the_draft, request)
    return services_of(request)


def _with_the_draft(request: Request) -> Services:
    site = services_of(request)
    require_owner(_visitor(request, site))
    reading = site.studio.draft.read()
    if reading.problems:
        raise HTTPException(409, f"The draft cannot be tried yet. {reading.problems[0]}")
    return replace(site, dispatcher=site.dispatcher.for_course(trial.on_trial(reading.course)))


Site = Annotated[Services, Depends(_services)]


async def _exercise(site: Site, exercise_id: str) -> Exercise:
    return found(site.course.exercises.get(exercise_id), "exercise")


async def _lesson(site: Site, lesson_id: str) -> Lesson:
    return found(next((x for x in site.course.lessons if x.id == lesson_id), None), "lesson")


def _visitor(request: Request, site: Site) -> User | None:
    with site.database() as session:
        return sign_ins.find_user(session, request.state.token)


def learner_if_allowed(request: Request, site: Site) -> User | None:
    if access.guests_may_practise(site.settings):
        return sign_ins.find_or_add_guest(site.database, request.state.token)
    user = _visitor(request, site)
    return user if access.may_practise(site.settings, user) else None


def _learner(request: Request, site: Site) -> User:
    if user := learner_if_allowed(request, site):
        return user
    raise HTTPException(403, NEEDS_ACCOUNT)


def require_owner(user: Annotated[User | None, Depends(_visitor)]) -> User:
    if user is None or user.role != "owner":
        raise HTTPException(403, "Only the owner can edit the course. Use the sign-in link.")
    return user


# No dependency hands out a session. It would keep its connection while the request waits for
# another thread, and under load every thread can be waiting for that connection.
Visitor = Annotated[User | None, Depends(_visitor)]  # None until they have saved something
Learner = Annotated[User, Depends(_learner)]  # may run code and save work
Owner = Annotated[User, Depends(require_owner)]
ThisExercise = Annotated[Exercise, Depends(_exercise)]
ThisLesson = Annotated[Lesson, Depends(_lesson)]
