"""Named programs that a learner keeps in the playground."""

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.content.models import Language
from app.db.database import upsert
from app.db.tables import SavedSnippet, User, now

MAX_SNIPPETS = 100


class TooManySnippets(Exception):
    pass


def _visible(user: User) -> Select[SavedSnippet]:
    return select(SavedSnippet).where(SavedSnippet.user_id == user.id)


def by_name(session: Session, user: User | None) -> list[SavedSnippet]:
    if user is None:
        return []
    return list(session.scalars(_visible(user).order_by(func.lower(SavedSnippet.name))))


def save(session: Session, user: User, name: str, language: Language, source: str) -> None:
    """A snippet of the same name is replaced."""
    others = _visible(user).where(SavedSnippet.name != name).subquery()
    if session.execute(select(func.count()).select_from(others)).scalar_one() >= MAX_SNIPPETS:
        raise TooManySnippets(f"You have {MAX_SNIPPETS} snippets. Delete one to save another.")
    key = {"user_id": user.id, "name": name}
    upsert(session, SavedSnippet, key, language=language, source=source, saved_at=now())


def delete(session: Session, user: User, snippet_id: int) -> bool:
    snippet = session.scalar(_visible(user).where(SavedSnippet.id == snippet_id))
    if snippet is not None:
        session.delete(snippet)
    return snippet is not None
