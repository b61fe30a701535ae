"""What to run before the first learner does, so that they meet a warm Spark."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from app.content.models import Course, Exercise
from app.grading.program import Program

_EXERCISES = 6
_LONGEST_PAUSE_SECONDS = 2


def warm_up_programs(course: Course) -> Iterator[tuple[Exercise, Program]]:
    """From the exercises that learners meet first."""
    in_order = [key for lesson in course.lessons for key in lesson.exercise_ids]
    for key in islice(dict.fromkeys([*in_order, *course.exercises]), _EXERCISES):
        exercise = course.exercises[key]
        for language, source in exercise.solutions.items():
            yield exercise, Program(source, language)


class Traffic:
    """Lets the warm-up give way to learners who have not waited for it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs = 0

    @contextmanager
    def job(self) -> Iterator[None]:
        with self._changed:
            self._jobs += 1
        try:
            yield
        finally:
            with self._changed:
                self._jobs -= 1
                self._changed.notify_all()

    def wait_for_a_lull(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs, _LONGEST_PAUSE_SECONDS)
