"""The course that `serve` shows to learners, and where it comes from."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from app.authoring.built_in import BuiltIn
from app.authoring.followed_folder import FollowedFolder
from app.authoring.record import CourseRecord
from app.content.models import Course
from app.courses.current import Courses, open_courses
from app.db.database import Database
from app.jobs.dispatcher import Dispatcher
from app.settings import Settings


@dataclass(frozen=True, slots=True)
class LiveCourse:
    courses: Courses
    record: CourseRecord
    source: BuiltIn | FollowedFolder

    def hand_to(self, dispatcher: Dispatcher) -> None:
        """Another process may have published since it was last handed over."""
        if self.courses.live() is not dispatcher.course:
            with self.courses.live_lock:
                dispatcher.use(self.courses.live())


@contextmanager
def open_live_course(
    settings: Settings, database: Database, built_in: Course | None = None
) -> Iterator[LiveCourse]:
    """Raises CourseError. `built_in` saves loading that course again."""
    folder = settings.course_dir.resolve() if settings.course_dir else None
    record = CourseRecord(database, folder)
    with ExitStack() as stack:
        courses = stack.enter_context(open_courses(database, settings.data_dir, record.id))
        source: BuiltIn | FollowedFolder
        if folder:
            source = FollowedFolder(folder, record, courses)
            stack.enter_context(source.following())
        else:
            source = BuiltIn(record)
            if built_in:
                courses.already_loaded(None, built_in)
        courses.live()
        record.mark_served()
        yield LiveCourse(courses, record, source)
