"""The course that learners see. It follows its folder, for as long as the folder is sound."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from app.content.loader import CourseLoader, Reading
from app.content.models import Course
from app.content.problems import CourseError, CourseProblem
from app.resources import BUNDLE_ROOT
from app.settings import Settings

log = logging.getLogger(__name__)

# Looking costs one `stat` for each file, and works on mounted folders that send no events.
_LOOK_EVERY_SECONDS = 1


def publishing_folder(settings: Settings) -> Path:
    """The built-in course is never written to. Edits to it are published as a copy."""
    return (settings.course_dir or settings.data_dir / "course").resolve()


def served_folder(settings: Settings) -> Path:
    folder = publishing_folder(settings)
    return folder if settings.course_dir or folder.is_dir() else BUNDLE_ROOT


class LiveCourse:
    def __init__(
        self, loader: CourseLoader, course: Course, serve: Callable[[Course], None]
    ) -> None:
        self._loader = loader
        self._serve = serve
        self._lock = threading.Lock()
        self._last: Reading | None = None
        self.course = course
        self.problems: tuple[CourseProblem, ...] = ()  # of the folder, which is then not served

    @property
    def folder(self) -> Path:
        return self._loader.root

    @contextmanager
    def rewriting(self, folder: Path) -> Iterator[None]:
        """Nobody sees the files half written. Afterwards `folder` is the one that is served."""
        with self._lock:
            yield
            if folder != self.folder:
                self._loader = CourseLoader(folder)
        self.refresh()

    def refresh(self) -> None:
        with self._lock:
            reading = self._loader.read()
            if reading is self._last:
                return
            if reading.problems and reading.problems != self.problems:
                log.error("%s\nThe last good version stays live.", CourseError(reading.problems))
            self._last, self.problems = reading, reading.problems
            if not reading.problems and reading.course is not self.course:
                self.course = reading.course
                self._serve(reading.course)
                log.info("The course has been reloaded.")

    @contextmanager
    def following(self) -> Iterator[None]:
        stop = threading.Event()

        def follow() -> None:
            while not stop.wait(_LOOK_EVERY_SECONDS):
                try:
                    if self.folder != BUNDLE_ROOT:
                        self.refresh()
                except Exception:
                    log.exception("The course could not be reloaded.")

        threading.Thread(target=follow, name="course-edits", daemon=True).start()
        try:
            yield
        finally:
            stop.set()
