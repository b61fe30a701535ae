"""How far a learner is through the course."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import case, exists, func, select
from sqlalchemy.orm import Session

from app.classes.withholding import Withheld, withheld_from
from app.content.models import Course, Exercise, Lesson
from app.db.grade_tables import Attempt
from app.db.tables import CheckAnswer, Submission, User
from app.progress.checks import checks_in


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
    exercises: tuple[ExerciseProgress, ...]

    @property
    def total(self) -> int:
        return len(self.checks) + len(self.exercises)

    @property
    def done(self) -> int:
        return sum(map(bool, self.checks.values())) + sum(e.passed for e in self.exercises)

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
    def total(self) -> int:
        return sum(lesson.total for lesson in self.lessons) + len(self.other_exercises)

    @property
    def done(self) -> int:
        others = sum(exercise.passed for exercise in self.other_exercises)
        return sum(lesson.done for lesson in self.lessons) + others


def course_progress(session: Session, user: User | None, course: Course) -> CourseProgress:
    exercises = {key: ExerciseProgress(exercise) for key, exercise in course.exercises.items()}
    answers: dict[tuple[str, str], bool] = {}
    if user is not None:
        withheld = withheld_from(session, user)
        exercises |= _attempted(session, user, course, withheld)
        rows = session.scalars(select(CheckAnswer).filter_by(user_id=user.id))
        answers = {(row.lesson_id, row.check_id): row.correct for row in rows}
    lessons = tuple(
        LessonProgress(
            lesson,
            {check_id: answers.get((lesson.id, check_id)) for check_id in checks_in(lesson)},
            tuple(exercises[key] for key in lesson.exercise_ids),
        )
        for lesson in course.lessons
    )
    embedded = {key for lesson in course.lessons for key in lesson.exercise_ids}
    others = (exercises[each.id] for each in course.listed_exercises if each.id not in embedded)
    return CourseProgress(lessons, tuple(others))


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
