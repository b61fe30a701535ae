"""Where a learner left off: the section that they last read, or the work that they last touched."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.content.models import Check, EmbeddedExercise, Lesson
from app.content.sections import sections_of
from app.db.database import upsert
from app.db.progress_tables import Bookmark
from app.db.tables import CheckAnswer, Draft, Submission, User, now
from app.progress.drafts import exercise_place
from app.progress.overview import CourseProgress, ExerciseProgress, LessonProgress


@dataclass(frozen=True, slots=True)
class Place:
    address: str
    lesson: LessonProgress | None  # None for an exercise that no lesson embeds
    spot: str | None = None  # a section's or an exercise's title; None at the top of a lesson


def save_bookmark(session: Session, user: User, lesson: Lesson, anchor: str) -> None:
    key = {"user_id": user.id}
    upsert(session, Bookmark, key, lesson_id=lesson.id, anchor=anchor, saved_at=now())


def anchors_in(lesson: Lesson) -> dict[str, str | None]:
    """Each place that a link can lead to, with the title of its section."""
    anchors: dict[str, str | None] = {}
    for section in sections_of(lesson):
        title = section.heading.text if section.heading else None
        if section.heading:
            anchors[section.heading.anchor] = title
        for block in section.blocks:
            if isinstance(block, Check):
                anchors[f"check-{block.id}"] = title
            elif isinstance(block, EmbeddedExercise):
                anchors[f"exercise-{block.exercise_id}"] = title
    return anchors


def place_to_continue(
    session: Session, user: User | None, progress: CourseProgress
) -> Place | None:
    """After a finished lesson, the next unfinished one. None when nothing is left."""
    visits = _visits(session, user, progress) if user else ()
    _, last, anchor = max(visits, key=lambda visit: visit[0], default=(None, None, ""))
    if isinstance(last, ExerciseProgress) and not last.passed:
        return Place(f"/exercises/{last.exercise.id}", None, last.exercise.title)
    if isinstance(last, LessonProgress):
        open_extras = {f"exercise-{each.exercise.id}" for each in last.extra if not each.passed}
        if not last.complete or anchor in open_extras:
            return _within(last, anchor)
    number = last.lesson.number if isinstance(last, LessonProgress) else -1
    unfinished = [each for each in progress.lessons if each.done < each.total]
    following = min(unfinished, key=lambda each: each.lesson.number < number, default=None)
    return _within(following, "") if following else None


def _within(item: LessonProgress, anchor: str) -> Place:
    address = f"/lessons/{item.lesson.id}"
    exercises = {f"exercise-{each.exercise.id}": each.exercise.title for each in item.exercises}
    titles = anchors_in(item.lesson) | exercises
    # The author may have renamed the section since.
    return Place(f"{address}#{anchor}" if anchor in titles else address, item, titles.get(anchor))


def _visits(
    session: Session, user: User, progress: CourseProgress
) -> Iterator[tuple[datetime, LessonProgress | ExerciseProgress, str]]:
    """Only those to what the course still has."""
    lessons = {item.lesson.id: item for item in progress.lessons}
    if (mark := session.get(Bookmark, user.id)) and mark.lesson_id in lessons:
        yield mark.saved_at, lessons[mark.lesson_id], mark.anchor
    for answer in session.scalars(select(CheckAnswer).filter_by(user_id=user.id)):
        if answer.lesson_id in lessons:
            yield answer.answered_at, lessons[answer.lesson_id], f"check-{answer.check_id}"

    homes: dict[str, LessonProgress | ExerciseProgress] = {
        **{each.exercise.id: each for each in progress.other_exercises},
        **{each.exercise.id: item for item in progress.lessons for each in item.exercises},
    }
    drafted = {exercise_place(key): key for key in homes}
    drafts = select(Draft.place, Draft.saved_at).filter_by(user_id=user.id)
    submissions = (
        select(Submission.exercise_id, func.max(Submission.accepted_at))
        .filter_by(user_id=user.id)
        .group_by(Submission.exercise_id)
    )
    touched = [(drafted.get(place, ""), when) for place, when in session.execute(drafts)]
    for key, when in (*touched, *session.execute(submissions)):
        if key in homes:
            yield when, homes[key], f"exercise-{key}"
