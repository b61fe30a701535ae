"""The lessons and exercises whose code uses each entry of the reference."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from app.content.calls import names_used
from app.content.models import Course, Example, Exercise, Heading, Lesson
from app.content.sections import sections_of


@dataclass(frozen=True, slots=True)
class Uses:
    lessons: tuple[tuple[Lesson, Heading | None], ...]  # each with the first section that does
    exercises: tuple[Exercise, ...]


@lru_cache(maxsize=2)
def uses_by_entry(course: Course) -> Mapping[str, Uses]:
    tables = [table.name for table in course.tables]
    lessons = [(lesson, list(_by_section(lesson, tables))) for lesson in course.lessons]
    exercises = [(exercise, _in_exercise(exercise)) for exercise in course.listed_exercises]
    uses = {}
    for entry in course.reference.values():
        covers = set(entry.covers)
        places = (
            (lesson, [heading for heading, names in sections if names & covers])
            for lesson, sections in lessons
        )
        uses[entry.id] = Uses(
            tuple((lesson, headings[0]) for lesson, headings in places if headings),
            tuple(exercise for exercise, names in exercises if names & covers),
        )
    return uses


def _by_section(lesson: Lesson, tables: list[str]) -> Iterator[tuple[Heading | None, set[str]]]:
    scripts = [
        (section.heading, snippet.source)
        for section in sections_of(lesson)
        for block in section.blocks
        if isinstance(block, Example)
        for snippet in block.snippets
        if snippet.language == "python"
    ]
    used = names_used((source for _, source in scripts), tables)
    return zip((heading for heading, _ in scripts), used, strict=True)


def _in_exercise(exercise: Exercise) -> set[str]:
    scripts = (programs.get("python", "") for programs in (exercise.starters, exercise.solutions))
    return set().union(*names_used(scripts, (table.name for table in exercise.tables)))
