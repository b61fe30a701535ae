"""The code in a learner's editors, kept as they type."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.content.models import Kind, Language
from app.db.database import upsert
from app.db.tables import Draft, User, now

PLAYGROUND = "playground"


def exercise_place(exercise_id: str) -> str:
    return f"exercises/{exercise_id}"


def save(
    session: Session,
    user: User,
    place: str,
    language: Language,
    source: str,
    labels: Mapping[str, Kind],
) -> None:
    key = {"user_id": user.id, "place": place, "language": language}
    upsert(session, Draft, key, source=source, labels=dict(labels), saved_at=now())


def newest_first(session: Session, user: User | None, place: str) -> list[Draft]:
    """At most one draft for each language."""
    return by_place(session, user, [place])[place]


def by_place(session: Session, user: User | None, places: Sequence[str]) -> dict[str, list[Draft]]:
    found: dict[str, list[Draft]] = {place: [] for place in places}
    if user is not None:
        drafts = select(Draft).where(Draft.user_id == user.id, Draft.place.in_(places))
        for draft in session.scalars(drafts.order_by(Draft.saved_at.desc())):
            found[draft.place].append(draft)
    return found
