"""Health checks, metrics, and the owner's status page."""

import hmac
import shutil
from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from app.db.database import StorageError, schema_of, shared_url
from app.operations import engines, metrics
from app.operations.metrics import Figures
from app.web.rendering import render
from app.web.services import Owner, Services, Site, services_of

router = APIRouter(include_in_schema=False)


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def alive() -> dict[str, bool]:
    """It asks nothing of other services, since restarting this one would not mend them."""
    return {"alive": True}


@router.api_route("/readyz", methods=["GET", "HEAD"])
def ready(request: Request) -> JSONResponse:
    checks = _checks(services_of(request))  # `Site` itself needs the database
    return JSONResponse(checks, 200 if all(checks.values()) else 503)


@router.get("/metrics")
def scrape(site: Site, authorization: Annotated[str, Header()] = "") -> Response:
    # Loopback proves nothing: behind a proxy, the whole world comes from there.
    token = site.settings.metrics_token and site.settings.metrics_token.get_secret_value().strip()
    if not token:
        return PlainTextResponse("Metrics are off. Set SPARK_FORGE_METRICS_TOKEN.", 404)
    scheme, _, sent = authorization.partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(sent.encode(), token.encode()):
        return PlainTextResponse(
            "This needs the metrics token.", 401, {"WWW-Authenticate": "Bearer"}
        )
    return Response(generate_latest(_figures(site)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/status")
def status_page(request: Request, site: Site, owner: Owner) -> HTMLResponse:
    with site.database() as session:
        schema = schema_of(session.connection())
    client = request.client.host if request.client else ""
    forwarded = request.headers.get("x-forwarded-for")
    return render(
        request,
        "operations/status.html",
        owner,
        checks=_checks(site),
        figures=_figures(site),
        version=version("spark-forge"),
        database="PostgreSQL" if shared_url(site.database) else "SQLite",
        schema=schema,
        free_bytes=shutil.disk_usage(site.settings.data_dir).free,
        metrics_on=bool(site.settings.metrics_token),
        client=client,
        proxy_ignored=forwarded is not None and client not in forwarded,
    )


def _checks(site: Services) -> dict[str, bool]:
    """What grading needs."""
    try:
        with site.database() as session:
            answering = engines.read(session).answering
        workers = site.dispatcher.load().workers
    except (SQLAlchemyError, StorageError):
        return {"database": False}
    spark = answering > 0 and site.warm_up.status().ready
    return {"database": True, "spark": spark, "workers": workers > 0}


def _figures(site: Services) -> Figures:
    load = site.dispatcher.load()
    return metrics.gather(
        site.database, waiting=load.waiting, running=load.running, workers=load.workers
    )
