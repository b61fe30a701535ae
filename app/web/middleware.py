"""What happens to every request: protective headers, the CSRF check, size limits and the cookie."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.accounts import sign_ins
from app.web import framing

COOKIE = "spark_forge"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow

# The nonce is for the style sheet that CodeMirror writes; no inline script is allowed at all.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def protective_headers(nonce: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": _POLICY.format(nonce=nonce),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
    }


@dataclass(frozen=True)
class ProtectiveHeaders:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = scope.setdefault("state", {})["nonce"] = secrets.token_urlsafe(16)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(protective_headers(nonce))
                # Files are revalidated by their ETag. All else is one learner's own.
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
            await send(message)

        await self.app(scope, receive, send_with_headers)


@dataclass(frozen=True)
class RefuseCrossSiteWrites:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        writes = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD", "OPTIONS")
        if (
            writes
            and scope["path"] not in framing.ENTRANCES
            and _from_another_site(Headers(scope=scope))
        ):
            refusal = JSONResponse({"detail": "Requests from other sites are refused."}, 403)
            await refusal(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _from_another_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if origin := headers.get("origin"):
        return origin.partition("://")[2] != headers.get("host")
    # Every browser sends one of the two, so this is a script, which holds its own cookie.
    return False


@dataclass(frozen=True)
class BodyLimits:
    app: ASGIApp
    usual: int
    upload: int
    uploads_at: tuple[str, ...]  # their routes read no body until they know who is asking

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = self.upload if scope.get("path", "").startswith(self.uploads_at) else self.usual
        await RequestBodyLimitMiddleware(self.app, limit)(scope, receive, send)


@dataclass(frozen=True)
class BrowserToken:
    """Puts the cookie's token in `request.state.token`, and sets the cookie if that changes."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        sent = request.cookies.get(framing.COOKIE) or request.cookies.get(COOKIE, "")
        request.state.token = sent if sign_ins.is_token(sent) else sign_ins.new_token()
        if scope["path"] in framing.ENTRANCES:
            # The browser withholds its cookie from a cross-site POST, and must not lose it.
            sent = request.state.token

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and request.state.token != sent:
                cookie = _cookie(request.state.token, secure=scope["scheme"] == "https")
                if framing.COOKIE in request.cookies or framing.is_framed(scope):
                    cookie = framing.cookie(framing.COOKIE, request.state.token)
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def _cookie(token: str, *, secure: bool) -> str:
    response = Response()
    response.set_cookie(COOKIE, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response.headers["set-cookie"]
