"""`check` on the built-in course."""

from app.authoring.check.course import prove
from app.resources import BUNDLE_ROOT


def test_the_built_in_course_is_proved(grader, course):
    found = prove(grader, course, BUNDLE_ROOT, course.parts)
    assert [str(problem) for problem in found.problems] == []
    assert (found.lessons, found.exercises) == (len(course.lessons), len(course.exercises))
    assert found.entries == len(course.reference)
