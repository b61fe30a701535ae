"""The keys that sign our messages to a platform."""

import time
from functools import lru_cache
from typing import Any

from joserfc import jwt
from joserfc.jwk import RSAKey
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.sign_ins import new_token
from app.db.database import Database, insert_into
from app.db.lms_tables import ToolKey

_MESSAGE_SECONDS = 300
_ALGORITHM = "RS256"


def public_keys(database: Database) -> dict[str, Any]:
    return {"keys": [key.as_dict(private=False) for key in _keys(database)]}


def sign(database: Database, claims: dict[str, Any]) -> str:
    key, issued = _keys(database)[0], int(time.time())
    fresh = {"iat": issued, "exp": issued + _MESSAGE_SECONDS, "jti": new_token()}
    return jwt.encode({"alg": _ALGORITHM, "kid": key.kid}, claims | fresh, key)


def rotate(session: Session) -> None:
    """The key before stays published, for messages that are on their way."""
    newest = session.scalar(select(ToolKey.id).order_by(ToolKey.id.desc()).limit(1)) or 0
    _add(session, newest + 1)
    session.execute(delete(ToolKey).where(ToolKey.id < newest))


def _add(session: Session, number: int) -> None:
    key = RSAKey.generate_key(2048, {"alg": _ALGORITHM, "use": "sig"}, auto_kid=True)
    row = insert_into(session, ToolKey).values(id=number, private_jwk=key.as_dict(private=True))
    session.execute(row.on_conflict_do_nothing())  # another process made it first


def _keys(database: Database) -> list[RSAKey]:
    newest_first = select(ToolKey.private_jwk).order_by(ToolKey.id.desc())
    with database.begin() as session:
        if not session.scalar(newest_first):
            _add(session, 1)
        return [_loaded(tuple(jwk.items())) for jwk in session.scalars(newest_first)]


@lru_cache(maxsize=4)
def _loaded(jwk: tuple[tuple[str, Any], ...]) -> RSAKey:
    return RSAKey.import_key(dict(jwk))  # slow, since it proves the primes
