"""What is wrong with a course, gathered so that an author can fix it all in one go."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True, slots=True, order=True)
class CourseProblem:
    file: str  # relative to the course folder
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class CourseError(Exception):
    def __init__(self, problems: Iterable[CourseProblem]) -> None:
        self.problems = tuple(sorted(set(problems)))
        count = len(self.problems)
        heading = f"The course has {count} problem{'' if count == 1 else 's'}:"
        super().__init__("\n  ".join([heading, *map(str, self.problems)]))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append when `word` looks like a misspelling, or nothing."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""
