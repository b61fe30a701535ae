"""Files' contents in the database, by digest."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import timedelta

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from app.db.course_tables import Content, ContentPiece, StoredCourse, Upload
from app.db.database import Database, insert_into, rows_changed
from app.db.tables import now

# Content outlives its last use by this much, for a process that is still storing or copying it.
GRACE = timedelta(hours=1)
_PIECE_BYTES = 2**20
# On SQLite every submission waits for a transaction of ours, so each is kept short.
_TRANSACTION_BYTES = 8 * 2**20


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def store(database: Database, contents: Iterable[bytes]) -> list[str]:
    """Gives their digests. What no course or upload comes to name is forgotten in time."""
    digests, batch, size = [], {}, 0
    for content in contents:
        digests.append(digest_of(content))
        batch[digests[-1]] = content
        if (size := size + len(content)) >= _TRANSACTION_BYTES:
            _store_together(database, batch)
            batch, size = {}, 0
    _store_together(database, batch)
    return digests


def pieces_of(database: Database, digest: str) -> Iterator[bytes]:
    query = select(ContentPiece.data).filter_by(digest=digest).order_by(ContentPiece.position)
    seen = hashlib.sha256()
    with database() as session:
        for piece in session.scalars(query.execution_options(yield_per=8)):
            seen.update(piece)
            yield piece
    if seen.hexdigest() != digest:
        raise OSError(f"The database has lost the content {digest} of a course file.")


def read(database: Database, digest: str) -> bytes:
    return b"".join(pieces_of(database, digest))


def size_of(database: Database, digest: str) -> int:
    query = select(func.length(ContentPiece.data)).filter(ContentPiece.digest == digest)
    with database() as session:
        return sum(session.scalars(query))


def forget_unused(database: Database) -> None:
    """Call it before a change, so that whatever the change drops still has its grace."""
    with database.begin() as session:
        ageing = select(Content.digest).where(Content.used_at < now() - GRACE)
        if not (digests := session.scalars(ageing.order_by(Content.digest)).all()):
            return
        used = set(session.scalars(select(Upload.digest)))
        for course in session.scalars(select(StoredCourse)):
            used.update(course.live.values(), course.base.values(), course.draft.values())
        long_unused = delete(Content).where(Content.used_at < now() - 2 * GRACE)
        for digest in digests:
            if digest in used:
                _mark_used(session, digest)
            else:
                session.execute(long_unused.filter_by(digest=digest))


def _store_together(database: Database, batch: dict[str, bytes]) -> None:
    with database.begin() as session:
        for digest, content in sorted(batch.items()):  # in one order, so that none deadlock
            new = insert_into(session, Content).values(digest=digest, used_at=now())
            if _mark_used(session, digest):
                continue
            if session.scalar(new.on_conflict_do_nothing().returning(Content.digest)):
                for position, start in enumerate(range(0, len(content), _PIECE_BYTES)):
                    piece = content[start : start + _PIECE_BYTES]
                    row = {"digest": digest, "position": position, "data": piece}
                    session.execute(insert(ContentPiece), row)


def _mark_used(session: Session, digest: str) -> bool:
    return bool(
        rows_changed(session, update(Content).filter_by(digest=digest).values(used_at=now()))
    )
