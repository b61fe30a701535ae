"""Middleware for those who watch the site: health checks, Prometheus and the log."""

import logging
import time
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_log = logging.getLogger(__name__)

PROBES = ("/healthz", "/readyz", "/metrics")


@dataclass(frozen=True)
class ProbesFromAnywhere:
    """A probe calls us by whatever name it has for us, and has no use for a cookie."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") not in PROBES:
            await self.app(scope, receive, send)
            return
        MutableHeaders(scope=scope)["host"] = "localhost"

        async def send_without_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["set-cookie"]
            await send(message)

        await self.app(scope, receive, send_without_cookie)


@dataclass(frozen=True)
class LogRequests:
    """By the route's pattern, since a path or a query may hold a token."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.monotonic(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        finally:
            failed = status >= 500 and scope["path"] not in PROBES
            fields = {
                "method": scope["method"],
                "route": getattr(scope.get("route"), "path", None),
                "status": status,
                "ms": round((time.monotonic() - started) * 1000),
            }
            _log.log(logging.WARNING if failed else logging.DEBUG, "Answered.", extra=fields)
