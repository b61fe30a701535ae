"""What one run may use, and the ways in which a run is stopped."""

from typing import Self

from pydantic import BaseModel, ConfigDict, PositiveInt


class Limits(BaseModel):
    """Each field is described in docs/containment.md."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    wall_seconds: PositiveInt = 30
    cpu_seconds: PositiveInt = 10
    memory_mb: PositiveInt = 512
    threads: PositiveInt = 64
    open_files: PositiveInt = 256
    disk_mb: PositiveInt = 100
    files: PositiveInt = 5_000
    output_kb: PositiveInt = 256
    result_rows: PositiveInt = 1_000_000
    result_mb: PositiveInt = 32
    plan_mb: PositiveInt = 16
    plan_nodes: PositiveInt = 5_000
    plan_depth: PositiveInt = 2_000
    spark_requests: PositiveInt = 2_000
    source_kb: PositiveInt = 200


_NAMES = {
    "wall_seconds": ("wall time", "seconds"),
    "cpu_seconds": ("CPU time", "seconds"),
    "memory_mb": ("memory", "MB"),
    "threads": ("process and thread", "threads"),
    "open_files": ("open files", "files"),
    "disk_mb": ("disk", "MB"),
    "files": ("disk", "files"),
    "output_kb": ("printed output", "KB"),
    "result_rows": ("result rows", "rows"),
    "result_mb": ("result size", "MB"),
    "plan_mb": ("plan size", "MB"),
    "plan_nodes": ("plan size", "operations"),
    "plan_depth": ("plan depth", "levels"),
    "spark_requests": ("Spark requests", "requests"),
    "source_kb": ("source size", "KB"),
}


class LimitExceeded(Exception):
    """The learner's program used too much of something."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name

    @classmethod
    def of(cls, limits: Limits, name: str) -> Self:
        title, unit = _NAMES[name]
        amount = getattr(limits, name)
        return cls(name, f"Your code went over the {title} limit of {amount:,} {unit}.")


class PlanProblem(Exception):
    """Something wrong in a plan."""

    plan_id: int | None = None  # of the call at fault, when that is known


class Refused(PlanProblem):
    """The learner's program asked for something that is not allowed."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


class PlatformFault(Exception):
    """Our failure, never the learner's."""


class Cancelled(Exception):
    """Whoever asked for the run no longer wants it."""
