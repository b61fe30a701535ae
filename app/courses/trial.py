"""A draft under ids of its own, so that trying it touches nobody's work on the live course."""

from dataclasses import replace

from app.content.models import Block, Course, EmbeddedExercise

SUFFIX = ".draft"  # no id that an author writes has a dot


def on_trial(course: Course) -> Course:
    lessons = (
        replace(lesson, id=lesson.id + SUFFIX, blocks=tuple(map(_renamed, lesson.blocks)))
        for lesson in course.lessons
    )
    exercises = (replace(each, id=each.id + SUFFIX) for each in course.exercises.values())
    return replace(course, lessons=tuple(lessons), exercises={x.id: x for x in exercises})


def _renamed(block: Block) -> Block:
    if isinstance(block, EmbeddedExercise):
        return EmbeddedExercise(block.exercise_id + SUFFIX)
    return block
