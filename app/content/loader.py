"""Loads a course from its folder."""

from collections.abc import Collection
from pathlib import Path

from app.content.datasets import load_datasets, load_files
from app.content.exercises import load_exercise
from app.content.folder import CourseFolder
from app.content.lessons import load_lesson
from app.content.models import Case, Course, Lesson
from app.content.problems import CourseError
from app.content.schemas import CourseSpec


def load_course(folder: Path) -> Course:
    """Raises CourseError with every problem that was found."""
    files = CourseFolder(folder)
    settings = files.read_toml(files.root / "course.toml", CourseSpec)
    playground_files = load_files(settings, ("files",), settings.spec.files) if settings else {}
    datasets = load_datasets(files, files.root / "datasets")
    exercises = {
        directory.name: load_exercise(files, directory, datasets)
        for directory in sorted(files.root.glob("exercises/[!._]*"))
        if directory.is_dir()
    }
    lessons = _load_lessons(files, exercises.keys())
    if settings is None or files.problems:
        raise CourseError(files.problems)

    loaded = [dataset for dataset in datasets.values() if dataset]
    rows = {dataset.table.name: dataset.rows for dataset in loaded}
    return Course(
        title=settings.spec.title,
        summary=settings.spec.summary,
        lessons=lessons,
        exercises={name: exercise for name, exercise in exercises.items() if exercise},
        tables=tuple(dataset.table for dataset in loaded),
        playground=Case("playground", "The course's datasets", rows, playground_files),
    )


def _load_lessons(files: CourseFolder, exercise_ids: Collection[str]) -> tuple[Lesson, ...]:
    lessons: list[Lesson] = []
    for path in sorted(files.root.glob("lessons/[!._]*.md")):
        if path.name == "README.md" or (lesson := load_lesson(files, path, exercise_ids)) is None:
            continue
        if any(other.id == lesson.id or other.number == lesson.number for other in lessons):
            files.report(path, 1, "Another lesson has the same number or the same id.")
        lessons.append(lesson)
    return tuple(sorted(lessons, key=lambda lesson: lesson.number))
