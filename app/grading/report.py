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


class TextPart(_Frozen):
    """A stretch of a cell. Where `invisible` is set, `text` is a stand-in, such as "␣" or "↵"."""

    text: str
    invisible: str | None = None  # the name of what it stands for: "space", "no-break space"


class DiffCell(_Frozen):
    text: str | None  # ready to print, with the stand-ins in place; None is a null
    differs: bool = False  # from the same cell of the row it is paired with
    parts: tuple[TextPart, ...] = ()  # `text` in stretches, only when it holds a stand-in


class DiffRow(_Frozen):
    """Cells follow `TableDiff.columns`. A changed row has both sides, and the others have one."""

    status: Literal["changed", "missing", "extra"]
    expected: tuple[DiffCell, ...] | None = None  # None in an extra row
    actual: tuple[DiffCell, ...] | None = None  # None in a missing row


class TableDiff(_Frozen):
    """The rows that differ, paired by key: changed rows first, then missing, then extra."""

    columns: tuple[ColumnView, ...]
    key: tuple[str, ...] = ()  # the columns that paired the rows; empty when none could
    rows: tuple[DiffRow, ...] = ()  # only the first few; the counts below cover all
    changed: int = 0
    missing: int = 0
    extra: int = 0
    same: int = 0  # rows that are right, which are not listed
    pattern: str | None = None  # a sentence, with `names` in backticks, when there is one


class NamedTable(_Frozen):
    name: str
    table: TableView


class Counterexample(_Frozen):
    """A few input rows on which the answer is wrong. Only for an exercise marked open."""

    case_id: str  # the hidden case that it was cut from
    description: str  # of that case
    inputs: tuple[NamedTable, ...]  # every input table, even an empty one
    expected: TableView
    actual: TableView | None = None  # None when the learner's code raised: see `error`
    error: Problem | None = None
    message: str | None = None  # how the two outputs differ
    diff: TableDiff | None = None
    minimal: bool = False  # no single row can go; False when shrinking ran out of time


class CaseResult(_Frozen):
    id: str
    description: str
    hidden: bool
    passed: bool
    message: str | None = None
    missing: TableView | None = None
    extra: TableView | None = None
    diff: TableDiff | None = None  # `missing` and `extra`, paired; None unless rows differ


class RequirementResult(_Frozen):
    description: str
    met: bool
    line: int | None = None  # that broke it
    message: str | None = None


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
    requirements: tuple[RequirementResult, ...] = ()  # judged once the output is right
    counterexample: Counterexample | None = None  # when only hidden cases fail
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
