"""A browser's token, and the user behind it."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.database import Database, rows_changed
from app.db.tables import SignIn, User, now

LIFETIME = timedelta(days=30)
# Built once, because every request runs it. A guest has no other way back to their work.
_BEHIND_TOKEN = (
    select(User)
    .join(SignIn)
    .where(SignIn.token_hash == bindparam("hash"))
    .where((SignIn.created_at > bindparam("since")) | (User.role == "guest"))
)


@dataclass(frozen=True, slots=True)
class Browser:
    token: str
    agent: str = ""
    address: str = ""


def new_token() -> str:
    return secrets.token_urlsafe(32)


def is_token(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9_-]{43}", text) is not None


def find_user(session: Session, token: str) -> User | None:
    return session.scalar(_BEHIND_TOKEN, {"hash": digest(token), "since": now() - LIFETIME})


def find_or_add_guest(database: Database, token: str) -> User:
    """A guest gets a row on first saving something, so readers and health checks leave none."""
    try:
        with database.begin() as session:
            return find_user(session, token) or _add_guest(session, token)
    except IntegrityError:
        # Another request from the same browser added the guest first.
        with database() as session:
            if user := find_user(session, token):
                return user
        raise


def sign_in(session: Session, user: User, browser: Browser) -> str:
    """Gives the browser's new token: whoever knew or planted the old one must not get in."""
    sign_out(session, browser.token)
    session.execute(delete(SignIn).filter_by(user_id=user.id).where(~_is_recent()))
    token = new_token()
    _remember(session, user, token, browser.agent[:300])
    return token


def of_user(session: Session, user: User) -> list[SignIn]:
    newest_first = select(SignIn).filter_by(user_id=user.id).order_by(SignIn.created_at.desc())
    return list(session.scalars(newest_first.where(_is_recent())))


def revoke(session: Session, user_id: int, token_hash: str | None = None) -> int:
    """One sign-in, or all of them."""
    theirs = delete(SignIn).filter_by(user_id=user_id)
    return rows_changed(session, theirs.filter_by(token_hash=token_hash) if token_hash else theirs)


def sign_out(session: Session, token: str) -> None:
    session.execute(delete(SignIn).where(SignIn.token_hash == digest(token)))


def _is_recent() -> ColumnElement[bool]:
    return SignIn.created_at > now() - LIFETIME


def _add_guest(session: Session, token: str) -> User:
    session.execute(delete(SignIn).filter_by(token_hash=digest(token)).where(~_is_recent()))
    guest = User(role="guest")
    _remember(session, guest, token, "")
    return guest


def _remember(session: Session, user: User, token: str, agent: str) -> None:
    session.add(user)
    session.flush()
    session.add(SignIn(token_hash=digest(token), user_id=user.id, browser=agent))


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
