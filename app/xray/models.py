"""What an X-ray gives back. Text is plain, with `code` in backticks."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from app.content.models import Kind
from app.grading.report import Problem, TableView


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class XrayStep(_Frozen):
    """Other models refer to a step by its position."""

    op: str
    line: int | None
    code: str
    kind: Kind | None
    repeats: int  # more than one in a loop


class Work(_Frozen):
    """A step's share of a stage, or the reading of a source."""

    step: int | None
    does: tuple[str, ...] = ()
    rows: int | None = None  # that a source gave
    remark: str | None = None


class Transfer(_Frozen):
    """How a stage's rows reach the next stage."""

    kind: Literal["shuffle", "broadcast", "subquery"]
    to_stage: int
    step: int | None
    layout: str  # such as "by `region`"
    rows: int | None
    size: int | None  # in bytes
    then_broadcast: bool = False


class Stage(_Frozen):
    number: int
    work: tuple[Work, ...]
    sends: Transfer | None  # None in the last stage


class Operator(_Frozen):
    name: str
    title: str
    explanation: str
    text: str  # its line in `explain`
    stage: int
    step: int | None
    rows: int | None


class Change(_Frozen):
    """Something that Spark did differently from how it was written."""

    kind: Literal[
        "pushdown", "pruning", "partial", "skipped", "removed", "sampling", "adaptive", "cache"
    ]
    title: str
    text: str
    step: int | None = None


class MovedRow(_Frozen):
    row: int  # shared by all the rows that one row became
    cells: tuple[str | None, ...]
    key: str
    source: int
    target: int | None  # None if the step dropped it


class Move(_Frozen):
    """Sample rows, each with the partition that held it before and after."""

    title: str
    shuffled: bool
    columns: tuple[str, ...]
    key: tuple[str, ...]
    rows: tuple[MovedRow, ...]
    total_rows: int
    notes: tuple[str, ...] = ()


class StepData(_Frozen):
    step: int
    rows_in: tuple[int, ...]  # for each input
    table: TableView
    added: tuple[str, ...]
    changed: tuple[str, ...]
    dropped: tuple[str, ...]
    moves: tuple[Move, ...]


class Xray(_Frozen):
    problem: Problem | None = None  # why there is nothing to show
    steps: tuple[XrayStep, ...] = ()
    stages: tuple[Stage, ...] = ()  # each comes after those that feed it
    operators: tuple[Operator, ...] = ()  # in the order in which rows meet them
    changes: tuple[Change, ...] = ()
    data: StepData | None = None  # if a step was asked for
    elapsed_ms: int = 0
