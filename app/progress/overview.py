"""How far a learner is through the course."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import case, exists, func, select
from sqlalchemy.orm import Session

from app.classes.withholding import Withheld, withheld_from
from app.content.models import Course, EmbeddedExercise, Exercise, Lesson
from app.content.sections import sections_of
from app.db.grade_tables import Attempt
from app.db.tables import CheckAnswer, Submission, User
from app.progress.checks import checks_in

EXTRA_PRACTICE = "extra practice"  # the heading over the exercises that a learner may skip


@dataclass(frozen=True, slots=True)
class ExerciseProgress:
    exercise: Exercise
    attempts: int = 0
    best_score: float = 0.0
    passed: bool = False


@dataclass(frozen=True, slots=True)
class LessonProgress:
    lesson: Lesson
    checks: Mapping[str, bool | None]  # None while unanswered
    required: tuple[ExerciseProgress, ...]
    extra: tuple[ExerciseProgress, ...]  # the lesson is complete without these

    @property
    def exercises(self) -> tuple[ExerciseProgress, ...]:
        return self.required + self.extra

    @property
    def total(self) -> int:
        return len(self.checks) + len(self.required)

    @property
    def done(self) -> int:
        return sum(map(bool, self.checks.values())) + sum(e.passed for e in self.required)

    @property
    def complete(self) -> bool:
        return 0 < self.total == self.done

    @property
    def started(self) -> bool:
        answered = any(correct is not None for correct in self.checks.values())
        return answered or any(exercise.attempts for exercise in self.exercises)


@dataclass(frozen=True, slots=True)
class CourseProgress:
    lessons: tuple[LessonProgress, ...]
    other_exercises: tuple[ExerciseProgress, ...]  # those that no lesson embeds

    @property
    def _optional(self) -> list[ExerciseProgress]:
        return [*(each for lesson in self.lessons for each in lesson.extra), *self.other_exercises]

    @property
    def total(self) -> int:
        return sum(lesson.total for lesson in self.lessons) + len(self._optional)

    @property
    def done(self) -> int:
        optional = sum(exercise.passed for exercise in self._optional)
        return sum(lesson.done for lesson in self.lessons) + optional


def course_progress(session: Session, user: User | None, course: Course) -> CourseProgress:
    exercises = {key: ExerciseProgress(exercise) for key, exercise in course.exercises.items()}
    answers: dict[tuple[str, str], bool] = {}
    if user is not None:
        withheld = withheld_from(session, user)
        exercises |= _attempted(session, user, course, withheld)
        rows = session.scalars(select(CheckAnswer).filter_by(user_id=user.id))
        answers = {(row.lesson_id, row.check_id): row.correct for row in rows}
    lessons = tuple(_lesson_progress(lesson, answers, exercises) for lesson in course.lessons)
    embedded = {key for lesson in course.lessons for key in lesson.exercise_ids}
    others = (exercises[each.id] for each in course.listed_exercises if each.id not in embedded)
    return CourseProgress(lessons, tuple(others))


def _lesson_progress(
    lesson: Lesson,
    answers: Mapping[tuple[str, str], bool],
    exercises: Mapping[str, ExerciseProgress],
) -> LessonProgress:
    extra = [
        block.exercise_id
        for section in sections_of(lesson)
        if section.heading and section.heading.text.casefold() == EXTRA_PRACTICE
        for block in section.blocks
        if isinstance(block, EmbeddedExercise)
    ]
    return LessonProgress(
        lesson,
        checks={check_id: answers.get((lesson.id, check_id)) for check_id in checks_in(lesson)},
        required=tuple(exercises[key] for key in lesson.exercise_ids if key not in extra),
        extra=tuple(exercises[key] for key in extra),
    )


def _attempted(
    session: Session, user: User, course: Course, withheld: Withheld
) -> dict[str, ExerciseProgress]:
    # A submission's own score would tell what an assignment keeps back about its labels.
    hidden = list(filter(withheld.hides, withheld.assigned))
    secret = Submission.exercise_id.in_(hidden) & exists().where(
        Attempt.submission_id == Submission.id
    )
    passes = func.count(case((Submission.verdict == "passed", 1)))
    rows = session.execute(
        select(Submission.exercise_id, func.count(), func.max(Submission.score), passes)
        .where(Submission.user_id == user.id, Submission.uses_attempt, ~secret)
        .group_by(Submission.exercise_id)
    )
    return {
        key: ExerciseProgress(course.exercises[key], attempts, best or 0.0, passed > 0)
        for key, attempts, best, passed in rows
        if key in course.exercises
    }
