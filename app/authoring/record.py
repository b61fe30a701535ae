"""A course's row in the database. Every change to it, from any process, takes its turn."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import select

from app.courses import contents
from app.db.course_tables import Manifest, StoredCourse
from app.db.database import Database, insert_into, lock
from app.db.tables import now

_NEVER = datetime.fromtimestamp(0, UTC)


def version_of(manifest: Manifest) -> str:
    return contents.digest_of(json.dumps(manifest, sort_keys=True).encode())


def make_live(row: StoredCourse, manifest: Manifest) -> None:
    row.base, row.live, row.live_version = manifest, manifest, version_of(manifest)


class CourseRecord:
    def __init__(self, database: Database, folder: Path | None) -> None:
        self.database = database
        name = folder.as_uri() if folder else ""
        with database.begin() as session:
            # Workers follow the course that was served last, which this one is not yet.
            new = insert_into(session, StoredCourse).values(folder=name, served_at=_NEVER)
            session.execute(new.on_conflict_do_nothing())
            self.id = session.scalars(select(StoredCourse.id).filter_by(folder=name)).one()

    def read(self) -> StoredCourse:
        with self.database() as session:
            return session.get_one(StoredCourse, self.id)

    def mark_served(self) -> None:
        with self.changing() as row:
            row.served_at = now()

    @contextmanager
    def changing(self) -> Iterator[StoredCourse]:
        """All of the change is seen at once. Assign to a field: do not change one in place."""
        contents.forget_unused(self.database)
        with self.database.begin() as session:
            lock(session, StoredCourse.id, StoredCourse.id == self.id)
            row = session.get_one(StoredCourse, self.id)
            yield row
            row.edits = {name: x for name, x in row.edits.items() if x != row.base.get(name)}
            row.edited_from = {x: row.edited_from.get(x, row.base.get(x)) for x in row.edits}
            row.draft_version = version_of(row.draft)
