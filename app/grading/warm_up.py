"""What to run before the first learner does, so that they meet a warm Spark."""

from collections.abc import Iterator
from itertools import islice

from app.content.models import Course, Exercise
from app.grading.program import Program

_EXERCISES = 4


def warm_up_programs(course: Course) -> Iterator[tuple[Exercise, Program]]:
    for exercise in islice(course.exercises.values(), _EXERCISES):
        for language, source in exercise.solutions.items():
            yield exercise, Program(source, language)
