"""A browser's token, and the user behind it."""

import hashlib
import re
import secrets

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.tables import SignIn, User


def new_token() -> str:
    return secrets.token_urlsafe(32)


def is_token(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9_-]{43}", text) is not None


def find_user(session: Session, token: str) -> User | None:
    return session.scalar(select(User).join(SignIn).where(SignIn.token_hash == _hash(token)))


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


def sign_in(session: Session, user: User, token: str) -> None:
    session.add(user)
    session.flush()
    session.add(SignIn(token_hash=_hash(token), user_id=user.id))


def sign_out(session: Session, token: str) -> None:
    session.execute(delete(SignIn).where(SignIn.token_hash == _hash(token)))


def _add_guest(session: Session, token: str) -> User:
    guest = User(role="guest")
    sign_in(session, guest, token)
    return guest


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
