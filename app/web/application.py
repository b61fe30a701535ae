"""Puts the web app together."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.staticfiles import StaticFiles

from app.accounts.access import LOOPBACK_HOSTS
from app.accounts.owner import OwnerLink
from app.authoring.studio import open_studio
from app.authoring.uploads import MOST_UPLOAD_MB
from app.content.loader import CourseLoader
from app.content.models import Course
from app.db.database import Database
from app.grading.grader import Grader
from app.jobs.changes import Changes
from app.jobs.dispatcher import Dispatcher
from app.jobs.warm_up import WarmUp
from app.lms.lti.delivery import delivering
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
    pages,
    sign_in,
    work,
    xrays,
)
from app.web.routes.lms.files import UPLOADS_AT
from app.web.services import Services

STATIC_DIR = BUNDLE_ROOT / "static" / "dist"


@contextmanager
def open_services(
    settings: Settings,
    course: Course,
    grader: Grader,
    database: Database,
    loader: CourseLoader | None = None,
) -> Iterator[Services]:
    changes = Changes()
    with (
        closing(Dispatcher(settings, course, grader, database, changes)) as dispatcher,
        open_studio(settings, grader, dispatcher, loader) as studio,
        delivering(database),
    ):
        dispatcher.resume()
        warm_up = WarmUp(grader, changes)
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
        authoring,
        authoring_pages,
    ):
        app.include_router(routes.router)
    app.mount("/static", GZipMiddleware(StaticFiles(directory=STATIC_DIR), compresslevel=5))
    return app
