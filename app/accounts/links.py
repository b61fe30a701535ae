"""Links that work once. They are handed over by a person, so no mail server is needed."""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.orm import Session

from app.accounts.refusals import Forbidden
from app.accounts.sign_ins import digest, new_token
from app.db.account_tables import Link, Purpose
from app.db.database import rows_changed
from app.db.tables import now

_LIFETIMES: dict[Purpose, timedelta] = {
    "reset": timedelta(days=2),
    "instructor": timedelta(days=30),
    "seat": timedelta(days=30),
}
_SPENT = "This link is wrong, has expired or has been used. Ask for a new one."


def issue(
    session: Session,
    purpose: Purpose,
    *,
    user_id: int | None = None,
    enrolment_id: int | None = None,
) -> str:
    """Gives the secret. An earlier link for the same person stops working."""
    subject = {"purpose": purpose, "user_id": user_id, "enrolment_id": enrolment_id}
    if purpose != "instructor":
        session.execute(delete(Link).filter_by(**subject))
    secret, lifetime = new_token(), _LIFETIMES.get(purpose)
    session.add(
        Link(token_hash=digest(secret), expires_at=lifetime and now() + lifetime, **subject)
    )
    return secret


def find(session: Session, secret: str, *purposes: Purpose) -> Link:
    link = session.scalar(select(Link).where(_is_live(secret), Link.purpose.in_(purposes)))
    if link is None:
        raise Forbidden(_SPENT)
    return link


def spend(session: Session, secret: str, *purposes: Purpose) -> Link:
    link = find(session, secret, *purposes)
    if not rows_changed(session, delete(Link).where(_is_live(secret))):
        raise Forbidden(_SPENT)
    return link


def _is_live(secret: str) -> ColumnElement[bool]:
    in_time = or_(Link.expires_at.is_(None), Link.expires_at > now())
    return (Link.token_hash == digest(secret)) & in_time
