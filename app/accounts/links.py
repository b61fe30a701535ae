"""Links that work once. They are handed over by a person, so no mail server is needed."""

from collections.abc import Sequence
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


def issue(session: Session, purpose: Purpose, *, user_id: int | None = None) -> str:
    """Gives the secret. An earlier link for the same person stops working."""
    if purpose != "instructor":
        session.execute(delete(Link).filter_by(purpose=purpose, user_id=user_id))
    return _add(session, purpose, user_id=user_id)


def issue_for_seats(session: Session, enrolment_ids: Sequence[int]) -> list[str]:
    session.execute(
        delete(Link).where(Link.purpose == "seat", Link.enrolment_id.in_(enrolment_ids))
    )
    return [_add(session, "seat", enrolment_id=each) for each in enrolment_ids]


def claim_seat(session: Session, enrolment_id: int, user_id: int) -> None:
    """They say that this seat's address is theirs. Nobody gets the secret, as staff accept it."""
    end_claim(session, enrolment_id)
    _add(session, "claim", enrolment_id=enrolment_id, user_id=user_id)


def end_claim(session: Session, enrolment_id: int) -> None:
    session.execute(delete(Link).filter_by(purpose="claim", enrolment_id=enrolment_id))


def _add(session: Session, purpose: Purpose, **subject: int | None) -> str:
    secret, lifetime = new_token(), _LIFETIMES.get(purpose)
    expires_at = lifetime and now() + lifetime
    session.add(Link(token_hash=digest(secret), purpose=purpose, expires_at=expires_at, **subject))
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
