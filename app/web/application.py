"""Puts the web app together."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.staticfiles import StaticFiles

from app.accounts.access import LOOPBACK_HOSTS
from app.accounts.owner import OwnerLink
from app.authoring.live import LiveCourse, open_live_course
from app.authoring.studio import open_studio
from app.authoring.uploads import MOST_UPLOAD_MB
from app.content.models import Course
from app.db.database import Database, shared_url
from app.grading.grader import Grader
from app.jobs.changes import Changes
from app.jobs.dispatcher import Dispatcher
from app.jobs.warm_up import WarmUp
from app.lms.lti.delivery import delivering
from app.operations.reporting import reporting
from app.resources import BUNDLE_ROOT
from app.settings import Settings
from app.web.errors import add_error_handlers
from app.web.framing import PlatformsMayFrame
from app.web.middleware import BodyLimits, BrowserToken, ProtectiveHeaders, RefuseCrossSiteWrites
from app.web.routes import (
    account,
    authoring,
    authoring_pages,
    classes,
    jobs,
    joining,
    lms,
    operations,
    pages,
    sign_in,
    work,
    xrays,
)
from app.web.routes.lms.files import UPLOADS_AT
from app.web.services import Services
from app.web.watching import LogRequests, ProbesFromAnywhere

STATIC_DIR = BUNDLE_ROOT / "static" / "dist"


@contextmanager
def open_services(
    settings: Settings,
    course: Course,
    grader: Grader,
    database: Database,
    opened: LiveCourse | None = None,
) -> Iterator[Services]:
    changes = Changes()
    with (
        nullcontext(opened) if opened else open_live_course(settings, database, course) as live,
        # With a shared queue, it is the workers that have something to report.
        nullcontext() if shared_url(database) else reporting(database, grader.runner.endpoint),
        closing(Dispatcher(settings, course, grader, database, changes)) as dispatcher,
        open_studio(settings, live, grader) as studio,
        # With PostgreSQL, the workers do it.
        nullcontext() if shared_url(database) else delivering(database),
    ):
        live.hand_to(dispatcher)
        dispatcher.resume()
        warm_up = WarmUp(dispatcher.workers, changes)
        yield Services(
            settings, database, changes, dispatcher, warm_up, OwnerLink(database), studio
        )


def create_app(services: Services) -> FastAPI:
    settings = services.settings
    # JSON may spend six bytes on a character; the rest is room for labels.
    max_body_size = (6 * settings.limits.source_kb + 512) * 1024
    app = FastAPI(
        title="Spark Forge",
        openapi_url="/api/openapi.json",
        # FastAPI's documentation pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
        middleware=[
            Middleware(LogRequests),
            Middleware(ProbesFromAnywhere),
            Middleware(PlatformsMayFrame, services.database),
            Middleware(ProtectiveHeaders),
            Middleware(
                TrustedHostMiddleware,
                allowed_hosts=[*LOOPBACK_HOSTS, *settings.allowed_hosts],
                www_redirect=False,
            ),
            Middleware(RefuseCrossSiteWrites),
            Middleware(BrowserToken),
            Middleware(
                BodyLimits,
                usual=max_body_size,
                upload=MOST_UPLOAD_MB * 2**20,
                uploads_at=("/api/author/uploads/", UPLOADS_AT),
            ),
        ],
    )
    app.state.services = services
    add_error_handlers(app)
    for routes in (
        jobs,
        xrays,
        work,
        pages,
        sign_in,
        joining,
        account,
        classes,
        lms,
        operations,
        authoring,
        authoring_pages,
    ):
        app.include_router(routes.router)
    app.mount("/static", GZipMiddleware(StaticFiles(directory=STATIC_DIR), compresslevel=5))
    return app
