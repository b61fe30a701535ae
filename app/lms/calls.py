"""Calls to a school's systems. Each has a time limit and a size limit, and follows no redirect."""

import json
import time
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx

from app.accounts.people import one_line
from app.accounts.refusals import Refused

TIMEOUT_SECONDS = 10.0
_MOST_ANSWER_MB = 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class CallFailed(Refused):
    """`status` is 0 if there was no usable answer."""

    def __init__(self, message: str, status: int = 0, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


@dataclass(frozen=True, slots=True)
class Answer:
    host: str
    body: bytes
    next_url: str | None

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise CallFailed(f"{self.host} did not answer with JSON.") from None


def origin_of(url: str) -> str:
    """Refuses an address at which tokens and grades would travel in the clear."""
    try:
        parts = urlsplit(url)
        safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
        plain = all(x.isascii() and (x.isalnum() or x in ".-:[]") for x in parts.netloc)
        if safe and plain and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.lower()}"
    except ValueError:
        pass
    raise Refused(f"“{url[:100]}” is not an https:// address.")


def call(method: str, url: str, **options: Any) -> Answer:
    host = origin_of(url).partition("://")[2]
    # httpx times each read on its own, and an answer that trickles in would pass them all.
    deadline = time.monotonic() + TIMEOUT_SECONDS
    body = bytearray()
    try:
        with _client().stream(method, url, timeout=TIMEOUT_SECONDS, **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MOST_ANSWER_MB * 2**20:
                    raise CallFailed(f"{host} answered with more than {_MOST_ANSWER_MB} MB.")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise CallFailed(f"{host} did not answer in {TIMEOUT_SECONDS:g} seconds.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise CallFailed(f"{host} could not be reached: {error}") from None
    if not response.is_success:
        said = one_line(body[:300].decode(errors="replace"))
        wait = response.headers.get("retry-after", "")[:6]
        message = f"{host} answered {response.status_code}. {'' if '<' in said[:1] else said}"
        raise CallFailed(
            message.strip(), response.status_code, int(wait) if wait.isdecimal() else 0
        )
    following = response.links.get("next", {}).get("url")
    return Answer(host, bytes(body), following and str(response.url.join(following)))


@cache
def _client() -> httpx.Client:
    return httpx.Client(headers={"User-Agent": "Spark Forge"})
