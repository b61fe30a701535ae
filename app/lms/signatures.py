"""Checks an ID token against the keys that its issuer publishes."""

import time
from dataclasses import dataclass
from typing import Any

from joserfc import jwt
from joserfc.errors import ExpiredTokenError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from app.accounts.refusals import Forbidden
from app.lms.calls import CallFailed, call

LEEWAY_SECONDS = 60  # between the two clocks
REFETCH_SECONDS = 10.0  # at the soonest, so that made-up key ids cannot make us flood the issuer
_KEEP_SECONDS = 3600
# Never HS256, whose key is the client's secret, and never "none".
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]


@dataclass(slots=True)
class _Fetched:
    keys: KeySet
    at: float


_fetched: dict[str, _Fetched] = {}


def verified(token: str, *, keys_url: str, issuer: str, client_id: str, nonce: str) -> jwt.Token:
    required: dict[str, Any] = {name: {"essential": True} for name in ("sub", "exp", "iat")}
    for name, value in (("iss", issuer), ("aud", client_id), ("nonce", nonce)):
        required[name] = {"essential": True, "value": value}
    registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
    try:
        try:
            decoded = jwt.decode(token, _keys(keys_url, _KEEP_SECONDS), registry=registry)
        except InvalidKeyIdError:
            decoded = jwt.decode(token, _keys(keys_url, REFETCH_SECONDS), registry=registry)
    except (JoseError, ValueError, TypeError):
        raise Forbidden("The sign-in is not signed with a key of its issuer.") from None
    try:
        jwt.JWTClaimsRegistry(leeway=LEEWAY_SECONDS, azp={"value": client_id}, **required).validate(
            decoded.claims
        )
    except ExpiredTokenError:
        raise Forbidden("The sign-in has expired. Start again.") from None
    except JoseError as error:
        raise Forbidden(f"The sign-in is not valid here. {error.description}.") from None
    return decoded


def _keys(url: str, most_age: float) -> KeySet:
    known = _fetched.get(url)
    if known is None or time.monotonic() - known.at >= most_age:
        if known and most_age < _KEEP_SECONDS:
            known.at = time.monotonic()  # a fetch that fails counts too
        answer = call("GET", url)
        try:
            known = _fetched[url] = _Fetched(KeySet.import_key_set(answer.json()), time.monotonic())
        except (JoseError, ValueError, KeyError, TypeError):
            raise CallFailed(f"{answer.host} did not answer with a set of keys.") from None
    return known.keys
