"""All that the authoring pages work with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.authoring.draft import Draft
from app.authoring.live import LiveCourse, publishing_folder, served_folder
from app.authoring.review import Reviewer
from app.authoring.uploads import Uploads
from app.content.loader import CourseLoader
from app.grading.grader import Grader
from app.jobs.dispatcher import Dispatcher
from app.settings import Settings


@dataclass(frozen=True, slots=True)
class Studio:
    live: LiveCourse
    draft: Draft
    reviewer: Reviewer
    uploads: Uploads


@contextmanager
def open_studio(
    settings: Settings, grader: Grader, dispatcher: Dispatcher, loader: CourseLoader | None
) -> Iterator[Studio]:
    """`loader` is the one that read the course, and so need not read it all again."""
    loader = loader or CourseLoader(served_folder(settings))
    live = LiveCourse(loader, dispatcher.course, dispatcher.use)
    draft = Draft(settings.data_dir, live, publishing_folder(settings))
    reviewer = Reviewer(draft, live, grader)
    with live.following():
        try:
            yield Studio(live, draft, reviewer, Uploads(draft.home / "upload"))
        finally:
            reviewer.stop()
