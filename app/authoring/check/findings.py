"""What a check found."""

from dataclasses import asdict, dataclass, field

from app.content.problems import CourseProblem
from app.grading.report import Report


@dataclass(frozen=True, slots=True)
class StaleBlock:
    """A fenced block that holds something other than what Spark gave."""

    file: str
    name: str
    lines: range  # counted from 0: an empty range where it would stand
    text: str


@dataclass(slots=True)
class Findings:
    lessons: int = 0
    exercises: int = 0
    entries: int = 0  # of the reference
    problems: list[CourseProblem] = field(default_factory=list)
    notes: list[CourseProblem] = field(default_factory=list)  # worth knowing, but no failure
    submit_ms: dict[str, int] = field(default_factory=dict)  # of each model solution
    mutants: int = 0  # how many were tried
    stale: dict[CourseProblem, StaleBlock] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not self.problems

    def problem(self, file: str, line: int | None, message: str) -> None:
        self.problems.append(CourseProblem(file, line or 1, message))

    def note(self, file: str, line: int | None, message: str) -> None:
        self.notes.append(CourseProblem(file, line or 1, message))

    def add(self, other: "Findings") -> None:
        self.lessons += other.lessons
        self.exercises += other.exercises
        self.entries += other.entries
        self.problems += other.problems
        self.notes += other.notes
        self.submit_ms |= other.submit_ms
        self.mutants += other.mutants
        self.stale |= other.stale

    def as_json(self) -> dict[str, object]:
        return {
            "ok": self.ok,
            "lessons": self.lessons,
            "exercises": self.exercises,
            "entries": self.entries,
            "problems": [asdict(problem) for problem in sorted(self.problems)],
            "notes": [asdict(note) for note in sorted(self.notes)],
            "submit_ms": dict(sorted(self.submit_ms.items())),
            "mutants": self.mutants,
        }


def why_not_passed(report: Report) -> str:
    if report.error:
        return report.error.message
    for case in report.cases:
        if not case.passed:
            return f"It is wrong in the case `{case.id}`. {case.message or ''}".rstrip()
    return "Its rows are right, but it does not meet the `plan`."
