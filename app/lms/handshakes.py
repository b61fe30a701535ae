"""What one step of a sign-in leaves for the next, whichever process serves that."""

from datetime import timedelta
from typing import Any, Literal

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.accounts.refusals import Forbidden
from app.accounts.sign_ins import digest, new_token
from app.db.lms_tables import Handshake
from app.db.tables import now

Purpose = Literal["login", "launch", "password", "window", "pick", "connect", "sso"]

MINUTES = 10
_SLOWER: dict[Purpose, int] = {"pick": 120, "connect": 60}  # these wait for a person's work


def leave(session: Session, purpose: Purpose, **data: Any) -> str:
    session.execute(delete(Handshake).where(Handshake.expires_at < now()))
    token, ends = new_token(), now() + timedelta(minutes=_SLOWER.get(purpose, MINUTES))
    session.add(Handshake(token_hash=digest(token), purpose=purpose, data=data, expires_at=ends))
    return token


def peek(session: Session, purpose: Purpose, token: str) -> dict[str, Any]:
    found = session.get(Handshake, digest(token))
    return _live(
        found.data if found and found.purpose == purpose and found.expires_at > now() else None
    )


def take(session: Session, purpose: Purpose, token: str) -> dict[str, Any]:
    """One statement, so that of two requests with the same token only one gets the data."""
    live = delete(Handshake).filter_by(token_hash=digest(token), purpose=purpose)
    return _live(session.scalar(live.where(Handshake.expires_at > now()).returning(Handshake.data)))


def _live(data: dict[str, Any] | None) -> dict[str, Any]:
    if data is None:
        raise Forbidden("This has expired or has already been used. Start again where you began.")
    return data
