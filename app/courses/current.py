"""The live course and the draft as of now, for any process that has the database."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Select, select

from app.content.loader import CourseLoader, Reading, load_course
from app.content.models import Course
from app.courses.checkout import Checkout
from app.courses.trial import on_trial
from app.db.course_tables import StoredCourse
from app.db.database import Database
from app.resources import BUNDLE_ROOT
from app.workdir import private_folder


class Courses:
    """While nothing changes, a call costs one small query and gives the same object again."""

    def __init__(self, database: Database, cache: Path, own: Path, course_id: int | None) -> None:
        self._database = database
        query = select(StoredCourse).order_by(StoredCourse.served_at.desc()).limit(1)
        self._row: Select[StoredCourse] = query.filter_by(id=course_id) if course_id else query
        self._live_version = self._row.with_only_columns(StoredCourse.live_version)
        self._draft_version = self._row.with_only_columns(StoredCourse.draft_version)

        self._live_files = Checkout(database, cache, own / "live")
        self._live_loader = CourseLoader(self._live_files.root)
        self._live: tuple[str | None, Course] | None = None
        self.live_lock = threading.RLock()

        self._draft_files = Checkout(database, cache, own / "draft")
        self._draft_loader = CourseLoader(self._draft_files.root)
        self._draft: tuple[str | None, Reading] | None = None
        self._trial: tuple[Reading, Course] | None = None
        self._draft_lock = threading.Lock()
        self.draft_root = self._draft_files.root

    def live(self) -> Course:
        """Never older than what was live when the call began. May raise CourseError."""
        with self._database() as session:
            version = session.scalar(self._live_version)
        if (known := self._live) and known[0] == version:
            return known[1]
        with self.live_lock:
            row = self._stored()
            if self._live is None or self._live[0] != row.live_version:
                self._live = row.live_version, self._load_live(row)
            return self._live[1]

    def already_loaded(self, version: str | None, course: Course) -> None:
        """Saves loading this version of the live course again."""
        with self.live_lock:
            self._live = version, course

    def draft(self) -> tuple[str | None, Reading]:
        """With its version. Unlike the live course, it may have problems."""
        with self._draft_lock:
            with self._database() as session:
                version = session.scalar(self._draft_version)
            if self._draft is None or self._draft[0] != version:
                row, self._draft = self._stored(), None
                self._draft_files.match(row.draft)
                self._draft = row.draft_version, self._draft_loader.read()
            return self._draft

    def on_trial(self) -> Course:
        """The draft, with ids that end in `trial.SUFFIX`. Raises CourseError if it is broken."""
        _, reading = self.draft()
        if (known := self._trial) is None or known[0] is not reading:
            known = self._trial = reading, on_trial(reading.whole())
        return known[1]

    def _stored(self) -> StoredCourse:
        with self._database() as session:
            return session.scalar(self._row) or StoredCourse(base={}, edits={})

    def _load_live(self, row: StoredCourse) -> Course:
        if row.live_version is None:
            return load_course(BUNDLE_ROOT)
        self._live_files.match(row.live)
        return self._live_loader.read().whole()


@contextmanager
def open_courses(
    database: Database, data_dir: Path, course_id: int | None = None
) -> Iterator[Courses]:
    """Without an id, it follows whichever course `serve` was last started on."""
    cache = data_dir.resolve() / "cache"
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    with private_folder(cache) as own:
        yield Courses(database, cache / "contents", own, course_id)
