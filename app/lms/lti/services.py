"""Calls to a platform's services, with an access token that is renewed when needed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from app.db.database import Database
from app.db.lms_tables import Platform
from app.lms.calls import Answer, CallFailed, call, origin_of
from app.lms.lti import keys

_MOST_PAGES = 1000
_ASSERTION = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"

_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}  # each with the time that it ends


@dataclass(frozen=True, slots=True)
class Services:
    database: Database
    platform: Platform

    def get(self, url: str, scope: str, media_type: str) -> Answer:
        return self._call("GET", url, scope, {"Accept": media_type})

    def post(self, url: str, scope: str, media_type: str, body: dict[str, Any]) -> Answer:
        return self._call("POST", url, scope, {"Content-Type": media_type}, json=body)

    def pages(self, url: str, scope: str, media_type: str) -> Iterator[Any]:
        seen: set[str] = set()
        while url not in seen and len(seen) < _MOST_PAGES:
            seen.add(url)
            answer = self.get(url, scope, media_type)
            yield answer.json()
            if answer.next_url is None:
                return
            if origin_of(answer.next_url) != origin_of(url):  # which would get our token
                raise CallFailed(f"{answer.host} puts its next page on another host.")
            url = answer.next_url
        raise CallFailed(f"The pages from {self.platform.name} do not end.")

    def _call(
        self, method: str, url: str, scope: str, headers: dict[str, str], **body: Any
    ) -> Answer:
        def with_token(token: str) -> Answer:
            return call(method, url, headers=headers | {"Authorization": f"Bearer {token}"}, **body)

        key = (self.platform.token_url, self.platform.client_id, scope)
        token, ends = _tokens.get(key, ("", 0.0))
        if time.monotonic() < ends:
            try:
                return with_token(token)
            except CallFailed as error:
                if error.status != 401:
                    raise
        _tokens[key] = self._new_token(scope)
        return with_token(_tokens[key][0])

    def _new_token(self, scope: str) -> tuple[str, float]:
        platform = self.platform
        audience = platform.audience or platform.token_url
        claims = {"iss": platform.client_id, "sub": platform.client_id, "aud": audience}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": _ASSERTION,
            "client_assertion": keys.sign(self.database, claims),
            "scope": scope,
        }
        answer = call("POST", platform.token_url, data=form)
        try:
            granted = answer.json()
            seconds = float(granted.get("expires_in", 3600))
            return granted["access_token"], time.monotonic() + 0.9 * seconds
        except (AttributeError, KeyError, TypeError, ValueError):
            raise CallFailed(f"{answer.host} gave no access token.") from None
