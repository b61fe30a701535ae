"""Turns exceptions into one plain sentence: JSON for the API, a page for everything else."""

import logging
from collections.abc import Mapping
from functools import partial
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy.exc import DataError, OperationalError
from starlette.exceptions import HTTPException

from app.accounts import refusals, sign_ins
from app.authoring.refusal import NotPossible
from app.content.problems import CourseError
from app.db.database import StorageError
from app.grading.report import Problem, Report
from app.jobs.admission import QueueFull
from app.jobs.submissions import RequestIdReused
from app.limits import LimitExceeded, PlatformFault
from app.progress.snippets import TooManySnippets
from app.web.forms import wants_json
from app.web.middleware import protective_headers
from app.web.rendering import render
from app.web.services import services_of

log = logging.getLogger(__name__)

_STATUS_OF = {
    refusals.Refused: 422,
    refusals.Forbidden: 403,
    refusals.NotFound: 404,
    refusals.Conflict: 409,
    refusals.Throttled: 429,
    NotPossible: 422,
    CourseError: 422,
    RequestIdReused: 409,
    TooManySnippets: 409,
    QueueFull: 503,
    PlatformFault: 503,
    StorageError: 507,
}
# Their own messages quote SQL.
_DATABASE_ERRORS = {
    OperationalError: (503, "The database cannot be reached just now. Try again in a moment."),
    DataError: (422, "This holds a NUL character or a huge number, which cannot be stored."),
}
# Starlette's own words for these only repeat the status.
_REWORDED = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that kind of request.",
}
_TITLES = {409: "Not possible just now", 422: "That did not work", 500: "Our fault"}
_OUR_FAULT = "Something went wrong on our side. Try again in a moment."


def add_error_handlers(app: FastAPI) -> None:
    for error, status in _STATUS_OF.items():
        app.add_exception_handler(error, partial(_plain, status))
    for error, (status, sentence) in _DATABASE_ERRORS.items():
        app.add_exception_handler(error, partial(_from_the_database, status, sentence))
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(LimitExceeded)(_over_a_limit)
    app.exception_handler(Exception)(_unexpected)


def _plain(status: int, request: Request, error: Exception) -> Response:
    return _respond(request, status, str(error))


def _from_the_database(status: int, sentence: str, request: Request, error: Exception) -> Response:
    log.warning("The database refused a request: %s", getattr(error, "orig", error))
    return _respond(request, status, sentence)


def _http_error(request: Request, error: HTTPException) -> Response:
    detail = _REWORDED.get(error.detail, error.detail)
    return _respond(request, error.status_code, detail, error.headers)


def _unexpected(request: Request, _: Exception) -> Response:
    """Starlette calls this outside our middleware, and then raises the error again for the log."""
    headers = protective_headers(getattr(request.state, "nonce", ""))
    return _respond(request, 500, _OUR_FAULT, headers)


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    # FastAPI's own answer repeats the input, which may be huge or not valid text.
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))[:100].encode(errors="replace").decode()
    if not request.url.path.startswith("/api/"):
        field = "".join(field.split(".")[1:2]).replace("_", " ").capitalize()
    return _respond(request, 422, f"{field}: {first['msg']}")


def _over_a_limit(request: Request, error: LimitExceeded) -> Response:
    report = Report(verdict="limit", error=Problem(message=str(error)))
    body = {"detail": str(error), "limit": error.name, "report": report.model_dump(mode="json")}
    return JSONResponse(body, 413 if error.name == "source_kb" else 429)


def _respond(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    if request.url.path.startswith(("/api/", "/static/")) or wants_json(request):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401 and request.method == "GET":
        return RedirectResponse(f"/sign-in?{urlencode({'next': request.url.path})}", 303)
    user = None
    if status < 500:  # otherwise the database may be what failed
        with services_of(request).database() as session:
            user = sign_ins.find_user(session, request.state.token)
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    page = render(request, "error.html", user, title=title, detail=detail)
    page.status_code = status
    page.headers.update(headers or {})
    return page
