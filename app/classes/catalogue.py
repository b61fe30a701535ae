"""What a course offers for assignments, by item key."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten

from markupsafe import Markup

from app.classes.withholding import check_key
from app.content.models import Check, Course, EmbeddedExercise, Exercise, Lesson

Task = Exercise | Check


@dataclass(frozen=True, slots=True)
class Offer:
    key: str
    task: Task
    lesson: Lesson | None

    @property
    def title(self) -> str:
        if isinstance(self.task, Exercise):
            return self.task.title
        return plain_text(self.task.question_html.partition("<pre")[0]) or self.task.id


def offers(course: Course) -> dict[str, Offer]:
    """In the order of the course. Exercises that no lesson holds come last."""
    found = {each.key: each for lesson in course.lessons for each in _offers_of(course, lesson)}
    return found | {
        key: Offer(key, exercise, None)
        for key, exercise in course.exercises.items()
        if key not in found
    }


def version_of(task: Task) -> str:
    if isinstance(task, Exercise):
        return task.version
    return hashlib.sha256(repr((task.question_html, task.options)).encode()).hexdigest()[:16]


def plain_text(html: str) -> str:
    return shorten(Markup(html).striptags(), 120, placeholder="…")


def _offers_of(course: Course, lesson: Lesson) -> Iterator[Offer]:
    for block in lesson.blocks:
        if isinstance(block, Check):
            yield Offer(check_key(lesson.id, block.id), block, lesson)
        elif isinstance(block, EmbeddedExercise):
            yield Offer(block.exercise_id, course.exercises[block.exercise_id], lesson)
