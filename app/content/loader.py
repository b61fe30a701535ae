"""Loads a course from its folder."""

import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.content.datasets import load_datasets, load_files
from app.content.exercises import load_exercise
from app.content.folder import CourseFolder
from app.content.lessons import load_lesson
from app.content.models import Case, Course, Lesson
from app.content.problems import CourseError, CourseProblem
from app.content.reference import load_reference
from app.content.schemas import CourseSpec


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    course: Course  # as much as could be read; a part that has a problem is not to be used
    problems: tuple[CourseProblem, ...]

    def whole(self) -> Course:
        if self.problems:
            raise CourseError(self.problems)
        return self.course


class CourseLoader:
    """Reads a folder again and again, each time loading only what has changed."""

    def __init__(self, folder: Path) -> None:
        self._files = CourseFolder(folder)
        self._lock = threading.Lock()
        self.root = self._files.root

    def read(self) -> Reading:
        with self._lock:
            return self._files.memo.remember("course", partial(_read, self._files))

    def paths_read(self) -> list[Path]:
        """The files and folders that the last reading came from."""
        with self._lock:
            return self._files.memo.paths_of("course")

    def still_holds(self, reading: Reading) -> bool:
        with self._lock:
            return self._files.memo.still_holds("course", reading)


def load_course(folder: Path, only: Collection[str] | None = None) -> Course:
    """Raises CourseError. With `only`, it has those exercises and the tables, and no pages."""
    files = CourseFolder(folder)
    return files.memo.remember("course", partial(_read, files, only)).whole()


def _read(files: CourseFolder, only: Collection[str] | None = None) -> Reading:
    settings = files.read_toml(files.root / "course.toml", CourseSpec)
    playground_files = load_files(settings, ("files",), settings.spec.files) if settings else {}
    datasets = load_datasets(files, files.root / "datasets")
    files.memo.depend_on(files.root / "exercises")
    shared = frozenset(datasets.items())
    exercises = {
        directory.name: files.memo.remember(
            (directory, shared), partial(load_exercise, files, directory, datasets)
        )
        for directory in sorted(files.root.glob("exercises/[!._]*"))
        if directory.is_dir() and (only is None or directory.name in only)
    }
    lessons = _load_lessons(files, frozenset(exercises)) if only is None else ()
    loaded = [dataset for dataset in datasets.values() if dataset]
    rows = {dataset.table.name: dataset.rows for dataset in loaded}
    course = Course(
        title=settings.spec.title if settings else "",
        summary=settings.spec.summary if settings else "",
        lessons=lessons,
        exercises={name: exercise for name, exercise in exercises.items() if exercise},
        tables=tuple(dataset.table for dataset in loaded),
        playground=Case("playground", "The course's datasets", rows, playground_files),
        reference=load_reference(files) if only is None else {},
    )
    return Reading(course, tuple(sorted(set(files.problems))))


def _load_lessons(files: CourseFolder, exercise_ids: frozenset[str]) -> tuple[Lesson, ...]:
    lessons: list[Lesson] = []
    files.memo.depend_on(files.root / "lessons")
    for path in sorted(files.root.glob("lessons/[!._]*.md")):
        load = partial(load_lesson, files, path, exercise_ids)
        if path.name == "README.md" or not (
            lesson := files.memo.remember((path, exercise_ids), load)
        ):
            continue
        if any(other.id == lesson.id or other.number == lesson.number for other in lessons):
            files.report(path, 1, "Another lesson has the same number or the same id.")
        lessons.append(lesson)
    return tuple(sorted(lessons, key=lambda lesson: lesson.number))
