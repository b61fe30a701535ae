"""The X-ray's requests. Each is about the latest DataFrame that the run has handed to Spark."""

from typing import Literal

from app.wire import Message


class EvaluateLatest(Message):
    """For a script that leaves no `result`. A bare Answer means that it used no DataFrame."""

    type: Literal["evaluate_latest"] = "evaluate_latest"
    rows: int


class Trace(Message):
    """Runs it to the end, and asks what Spark did."""

    type: Literal["trace"] = "trace"
    few_rows: bool  # so the result is safe to collect


class SampleStep(Message):
    type: Literal["sample_step"] = "sample_step"
    plan_id: int


class SampleShuffle(Message):
    type: Literal["sample_shuffle"] = "sample_shuffle"
    operator: int  # its position in the latest Traced


class PlanNode(Message):
    """Plans are lists, in which a node comes after its children."""

    name: str
    text: str  # its line in `explain`
    children: tuple[int, ...]
    columns: tuple[str, ...]  # each as name#id


class Written(PlanNode):
    """A node of the plan before the optimizer has touched it."""

    plan_id: int | None  # of the call that made it
    table: str | None = None


class Executed(PlanNode):
    rows: int | None = None
    size: int | None = None  # in bytes
    partitions: int | None = None


class Traced(Message):
    type: Literal["traced"] = "traced"
    written: tuple[Written, ...]
    executed: tuple[Executed, ...]


class Placed(Message):
    """Rows, and where Spark holds them."""

    stream: bytes  # Arrow; the first column is the partition
    total_rows: int


class Sampled(Message):
    type: Literal["sampled"] = "sampled"
    before: tuple[Placed, ...]  # one for each input
    after: Placed


XrayRequest = EvaluateLatest | Trace | SampleStep | SampleShuffle
XrayReply = Traced | Sampled
