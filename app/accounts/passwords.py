"""Passwords: signing in with one, changing it, and setting a new one from a reset link."""

import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts import links, sign_ins, tokens
from app.accounts.refusals import Refused
from app.accounts.sign_ins import Browser
from app.accounts.throttle import guessing
from app.db.database import Database
from app.db.tables import User

SHORTEST = 10

_hasher = PasswordHasher()
# A hash takes 64 MB, and a whole class signs in at once.
_hashing = threading.BoundedSemaphore(2)


def hash_of(password: str) -> str:
    if len(password) < SHORTEST:
        raise Refused(f"Choose a password of {SHORTEST} characters or more.")
    with _hashing:
        return _hasher.hash(_as_typed(password))


def sign_in(database: Database, email: str, password: str, browser: Browser) -> str:
    user = check(database, email, password, browser)
    with database.begin() as session:
        return sign_ins.sign_in(session, user, browser)


def check(database: Database, email: str, password: str, browser: Browser) -> User:
    email = email.strip().lower()
    with database() as session:
        user = session.scalar(select(User).filter_by(email=email))
    # The tight limit is for one address, so that nobody can cheaply lock a classmate out.
    allowed = {
        f"{email} from {browser.address}": 10,
        f"for {email}": 100,
        f"from {browser.address}": 500,
    }
    with guessing(database, allowed):
        if not _matches(user, password) or user is None:
            raise Refused("The email address or the password is wrong.")
    return user


def change(database: Database, user: User, current: str, new: str, browser: Browser) -> str:
    if user.password_hash is not None:
        with guessing(database, {f"password of {user.id}": 10}):
            if not _matches(user, current):
                raise Refused("Your current password is wrong.")
    hashed = hash_of(new)
    with database.begin() as session:
        return _replace(session, user.id, hashed, browser)


def reset(database: Database, secret: str, new: str, browser: Browser) -> str:
    with database() as session:
        links.find(session, secret, "reset")
    hashed = hash_of(new)
    with database.begin() as session:
        user_id = links.spend(session, secret, "reset").user_id
        assert user_id is not None
        # Whoever had the old password may have made tokens with it.
        tokens.revoke_all(session, user_id)
        return _replace(session, user_id, hashed, browser)


def _replace(session: Session, user_id: int, hashed: str, browser: Browser) -> str:
    user = session.get_one(User, user_id)
    user.password_hash = hashed
    sign_ins.revoke(session, user_id)
    return sign_ins.sign_in(session, user, browser)


def _matches(user: User | None, password: str) -> bool:
    """Takes as long without an account as with one."""
    with _hashing:
        try:
            return _hasher.verify((user and user.password_hash) or _decoy(), _as_typed(password))
        except VerificationError:
            return False


@cache
def _decoy() -> str:
    return _hasher.hash(sign_ins.new_token())


def _as_typed(password: str) -> str:
    # Keyboards differ in how they compose an accent.
    return unicodedata.normalize("NFKC", password)
