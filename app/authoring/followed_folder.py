"""A `--course` folder. Each sound version of it goes into the database, and is then live."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.authoring import course_files
from app.authoring.folder_edit import FolderEdit
from app.authoring.record import CourseRecord, make_live
from app.authoring.refusal import DraftChanged, NotPossible
from app.background import repeating
from app.content.datasets import authored_files
from app.content.loader import CourseLoader, Reading
from app.content.memo import stamp_of
from app.content.problems import CourseError, CourseProblem
from app.courses import contents
from app.courses.current import Courses
from app.db.course_tables import Edits, Manifest, StoredCourse

log = logging.getLogger(__name__)

# Looking costs one `stat` for each file, and works on mounted folders that send no events.
_LOOK_EVERY_SECONDS = 1
_PAUSES_WHILE_WRITTEN_TO = (0.03, 0.1, 0.3, 1)
_EMPTY_FOLDER_MARK = ".keep"


class FollowedFolder:
    def __init__(self, root: Path, record: CourseRecord, courses: Courses) -> None:
        self._loader = CourseLoader(root)
        self._root = self._loader.root
        self._edit = FolderEdit(self._root)
        self._record = record
        self._courses = courses
        self._lock = courses.live_lock
        self._taken: Reading | None = None
        self._digests: dict[str, tuple[object, str]] = {}  # with the stamp that each file had
        self.problems: tuple[CourseProblem, ...] = ()

    def catch_up(self) -> None:
        with self._lock:
            for pause in _PAUSES_WHILE_WRITTEN_TO:
                with suppress(FileNotFoundError):
                    if self._take_in():
                        return
                time.sleep(pause)
        raise NotPossible("Something keeps writing to the course folder. Try again.")

    def publish(self, checked: str | None) -> None:
        with self._lock:
            self.catch_up()
            edits = _publishable(self._record.read(), checked)
            with self._edit.staged(edits, self._record.database), self._record.changing() as row:
                if _publishable(row, checked) != edits:
                    raise DraftChanged
                # If we die after this, the next look at the folder makes the same version live.
                self._edit.apply()
                make_live(row, row.draft)
            self.catch_up()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Raises CourseError if the folder is broken to begin with."""
        with self._record.changing():
            self._edit.undo()
            self._edit.tidy()
        self._loader.read().whole()
        self.catch_up()

        def look(_stop: object) -> None:
            if self._loader.read() is not self._taken:
                self.catch_up()

        with repeating(look, _LOOK_EVERY_SECONDS, "The course could not be reloaded."):
            yield

    def _take_in(self) -> bool:
        """False if the files changed meanwhile, so that what was stored is not what was read."""
        reading, base = self._loader.read(), self._record.read().base
        manifest = self._store_files(stored=set(base.values()))
        if reading is self._taken and manifest == base:
            return True
        with self._record.changing() as row:
            self._edit.undo()  # another process may have died while it published
            if not self._loader.still_holds(reading):
                return False
            row.base = manifest
            if not reading.problems:
                make_live(row, manifest)
        if not reading.problems:
            self._courses.already_loaded(row.live_version, reading.course)
            if self._taken and reading is not self._taken:
                log.info("The course has been reloaded.")
        elif reading.problems != self.problems:
            log.error("%s\nThe last good version stays live.", str(CourseError(reading.problems)))
        self._taken, self.problems = reading, reading.problems
        return True

    def _store_files(self, stored: set[str]) -> Manifest:
        digests = {}

        def unstored() -> Iterator[bytes]:
            for name, path in self._files().items():
                stamp = stamp_of(path) if path else None
                seen_at, digest = self._digests.get(name, (None, ""))
                if stamp != seen_at or digest not in stored:
                    content = path.read_bytes() if path else b""
                    if (digest := contents.digest_of(content)) not in stored:
                        yield content
                digests[name] = stamp, digest

        contents.store(self._record.database, unstored())
        self._digests = digests
        return {name: digest for name, (_, digest) in digests.items()}

    def _files(self) -> dict[str, Path | None]:
        """With all that the course names, wherever it lies. None marks an empty folder."""
        paths: dict[Path, Path | None] = {x: x for x in course_files.paths_in(self._root)}
        for path in filter(self._holds, self._loader.paths_read()):
            found = authored_files(path) if path.is_dir() else [path]
            paths |= {x: x for x in found}
            if not found:
                paths[path / _EMPTY_FOLDER_MARK] = None
        files = {
            os.path.relpath(place, self._root): path
            for place, path in paths.items()
            if path is None or self._holds(path)
        }
        return {name: path for name, path in files.items() if not name.startswith("../")}

    def _holds(self, path: Path) -> bool:
        return os.access(path, os.R_OK) and path.resolve().is_relative_to(self._root)


def _publishable(row: StoredCourse, checked: str | None) -> Edits:
    if row.draft_version != checked:
        raise DraftChanged
    for name, digest in row.edited_from.items():
        if row.base.get(name) != digest:
            raise NotPossible(
                f"`{name}` was edited both here and in the course folder. "
                "Export the draft to keep your version, then discard it."
            )
    return row.edits
