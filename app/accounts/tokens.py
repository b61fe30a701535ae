"""Personal tokens, for the API."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.accounts.refusals import NotFound, Refused
from app.accounts.sign_ins import digest, new_token
from app.db.account_tables import ApiToken, Scope
from app.db.database import rows_changed
from app.db.tables import User

MOST_TOKENS = 20


def create(session: Session, user: User, name: str, scopes: Collection[Scope]) -> str:
    if not scopes:
        raise Refused("Choose what the token may do.")
    if len(of_user(session, user)) >= MOST_TOKENS:
        raise Refused(f"You have {MOST_TOKENS} tokens. Revoke one to make another.")
    secret = f"forge_{new_token()}"
    session.add(
        ApiToken(user_id=user.id, token_hash=digest(secret), name=name, scopes=sorted(scopes))
    )
    return secret


def of_user(session: Session, user: User) -> list[ApiToken]:
    return list(session.scalars(select(ApiToken).filter_by(user_id=user.id).order_by(ApiToken.id)))


def holder(session: Session, secret: str) -> tuple[User, list[Scope]] | None:
    held = select(User, ApiToken.scopes).join(ApiToken).where(ApiToken.token_hash == digest(secret))
    row = session.execute(held).first()
    return None if row is None else (row[0], row[1])


def revoke_all(session: Session, user_id: int) -> None:
    session.execute(delete(ApiToken).filter_by(user_id=user_id))


def revoke(session: Session, user: User, token_id: int) -> None:
    if not rows_changed(session, delete(ApiToken).filter_by(id=token_id, user_id=user.id)):
        raise NotFound("token")
