import pytest

from app.authoring import starts
from app.authoring.check.course import prove, select
from app.content.loader import CourseLoader
from app.grading.grader import Grader
from tests.content.conftest import Draft, draft
from tests.web.running_site import start_site

__all__ = ["draft", "start_site"]


@pytest.fixture
def started(tmp_path):
    """What `new course` writes."""
    return Draft(tmp_path / "started", starts.course_files("Started"))


@pytest.fixture
def check(grader):
    def check(course, *only, mutants=False):
        reading = CourseLoader(course.root).read()
        selection = select(reading, only)
        assert selection.problems == ()
        own = Grader(reading.course, grader.runner)
        return prove(own, reading.course, course.root, selection.parts, mutants=mutants)

    return check
