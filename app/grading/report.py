"""What a Run or a Submit gives back. Stored with submissions and printed by `--json`."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from app.content.models import Kind
from app.feedback.problem import Problem as Problem

Verdict = Literal["passed", "failed", "error", "limit", "refused", "platform_fault"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class ColumnView(_Frozen):
    name: str
    type: str


class TableView(_Frozen):
    """The first rows of a table as text. None is a null."""

    columns: tuple[ColumnView, ...]
    rows: tuple[tuple[str | None, ...], ...]
    total_rows: int | None  # None when there are more rows, which were not counted


class Display(_Frozen):
    """A table that the script showed with `display`, after this many characters of `stdout`."""

    position: int
    table: TableView


class Step(_Frozen):
    key: str  # stays the same while the step's code does
    op: str
    line: int | None
    code: str
    kind: Kind | None = None
    accepted: tuple[Kind, ...] = ()
    reason: str | None = None
    label: Kind | None = None

    @property
    def labelled_right(self) -> bool:
        return self.label in self.accepted


class CaseResult(_Frozen):
    id: str
    description: str
    hidden: bool
    passed: bool
    message: str | None = None
    missing: TableView | None = None
    extra: TableView | None = None


class Report(_Frozen):
    format: Literal[1] = 1
    verdict: Verdict
    output_ok: bool = False
    score: float = 0.0
    stdout: str = ""
    stderr: str = ""
    error: Problem | None = None
    warnings: tuple[Problem, ...] = ()
    steps: tuple[Step, ...] = ()
    steps_changed: bool = False  # the labels were for other steps, so nothing was graded
    cases: tuple[CaseResult, ...] = ()
    displays: tuple[Display, ...] = ()
    result: TableView | None = None
    files: tuple[str, ...] = ()  # written through Spark
    elapsed_ms: int = 0

    @property
    def uses_attempt(self) -> bool:
        return self.verdict != "platform_fault" and not self.steps_changed

    def without_kinds(self) -> Self:
        """For an exercise's page, which never gets a kind ahead of the learner's label."""
        hidden = {"kind": None, "accepted": (), "reason": None}
        steps = tuple(step if step.label else step.model_copy(update=hidden) for step in self.steps)
        return self.model_copy(update={"steps": steps})
