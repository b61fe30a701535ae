"""All that the authoring pages work with."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from app.authoring.draft import Draft
from app.authoring.live import LiveCourse
from app.authoring.review import Reviewer
from app.authoring.uploads import Uploads
from app.grading.grader import Grader
from app.settings import Settings


@dataclass(frozen=True, slots=True)
class Studio:
    live: LiveCourse
    draft: Draft
    reviewer: Reviewer
    uploads: Uploads


@contextmanager
def open_studio(settings: Settings, live: LiveCourse, grader: Grader) -> Iterator[Studio]:
    draft = Draft(live)
    with closing(Reviewer(draft, live, grader)) as reviewer:
        yield Studio(live, draft, reviewer, Uploads(live.record.database, settings.data_dir))
