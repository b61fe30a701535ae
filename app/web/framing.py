"""What it takes to live in a learning platform's frame: its permission, and a cookie for there."""

from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.database import Database
from app.lms.lti.platforms import framing_origins

COOKIE = "spark_forge_framed"
# A platform posts to these from its own site. The first changes nothing, and the second is signed.
ENTRANCES = ("/lti/login", "/lti/launch")


def is_framed(scope: Scope) -> bool:
    return Headers(scope=scope).get("sec-fetch-dest") in ("iframe", "frame")


def cookie(name: str, value: str, seconds: int | None = None, path: str = "/") -> str:
    """Partitioned: it passes where third-party cookies are blocked, but only under the site
    that framed us, so that no other site can frame a signed-in page."""
    age = "" if seconds is None else f"; Max-Age={seconds}"
    return f"{name}={value}; Path={path}{age}; HttpOnly; Secure; SameSite=None; Partitioned"


@dataclass(frozen=True)
class PlatformsMayFrame:
    """Loosens the protective headers, and only for the platforms that the owner has registered."""

    app: ASGIApp
    database: Database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        launching = scope.get("path", "").startswith("/lti/")
        if scope["type"] != "http" or not (launching or is_framed(scope)):
            await self.app(scope, receive, send)
            return
        origins = await run_in_threadpool(self._origins)

        async def send_loosened(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                targets = " ".join(["form-action 'self'", *scope["state"].get("form_origins", ())])
                headers["Content-Security-Policy"] = (
                    headers["Content-Security-Policy"]
                    .replace("frame-ancestors 'none'", f"frame-ancestors {origins}")
                    .replace("form-action 'self'", targets)
                )
                if launching:  # a platform's pop-up reports back to the window that opened it
                    del headers["Cross-Origin-Opener-Policy"]
            await send(message)

        await self.app(scope, receive, send_loosened)

    def _origins(self) -> str:
        with self.database() as session:
            return " ".join(framing_origins(session)) or "'none'"
