"""Making, changing and deleting accounts."""

import re
from dataclasses import dataclass

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.accounts import passwords, sign_ins
from app.accounts.refusals import Conflict, NotFound, Refused
from app.accounts.sign_ins import Browser
from app.db.tables import Role, User


@dataclass(frozen=True, slots=True)
class Newcomer:
    name: str
    email: str
    password_hash: str

    @classmethod
    def of(cls, name: str, email: str, password: str) -> "Newcomer":
        """Slow, so call it outside any transaction."""
        return cls(clean_name(name), clean_email(email), passwords.hash_of(password))


def one_line(text: str) -> str:
    """Without control characters, which neither PostgreSQL nor a spreadsheet can hold."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text).split())


def clean_name(text: str) -> str:
    if not (name := one_line(text)):
        raise Refused("Give a name.")
    return name


def clean_email(text: str) -> str:
    email = one_line(text).lower()
    if len(email) > 254 or not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise Refused(f"“{email[:80]}” is not an email address.")
    return email


def register(session: Session, newcomer: Newcomer, browser: Browser) -> tuple[User, str]:
    """Gives the account and the browser's new token. A guest becomes it, and keeps their work."""
    user = sign_ins.find_user(session, browser.token) or User()
    if user.id is not None and user.has_account:
        raise Conflict("You are already signed in.")
    user.role, user.password_hash = "learner", newcomer.password_hash
    session.add(user)
    _name(session, user, newcomer.name, newcomer.email)
    return user, sign_ins.sign_in(session, user, browser)


def rename(session: Session, user: User, name: str, email: str) -> None:
    _name(session, session.get_one(User, user.id), clean_name(name), clean_email(email))


def matching(words: str) -> Select[User]:
    accounts = select(User).where(User.role != "guest").order_by(func.lower(User.name), User.id)
    return accounts.where(
        User.name.icontains(words, autoescape=True) | User.email.icontains(words, autoescape=True)
    )


def find_account(session: Session, user_id: int) -> User:
    user = session.get(User, user_id)
    if user is None or not user.has_account:
        raise NotFound("account")
    return user


def set_role(session: Session, user: User, role: Role) -> None:
    if user.role == "owner":
        raise Refused("The owner stays the owner.")
    session.execute(update(User).filter_by(id=user.id).values(role=role))


def delete_account(session: Session, user: User) -> None:
    """With all of their work, seats and scores."""
    if user.role == "owner":
        raise Refused("The owner's account cannot be deleted.")
    session.execute(delete(User).filter_by(id=user.id))


def _name(session: Session, user: User, name: str, email: str) -> None:
    user.name, user.email = name, email
    try:
        session.flush()
    except IntegrityError:
        raise Conflict("That email address already has an account. Sign in with it.") from None
