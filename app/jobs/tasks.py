"""What a job is to do, as plain data that can be stored and handed to another machine."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from app.db.tables import Submission
from app.grading.program import Program


@dataclass(frozen=True, slots=True)
class Run:
    program: Program
    exercise_id: str | None = None  # None for the course's own tables
    kind: Literal["run"] = "run"


@dataclass(frozen=True, slots=True)
class Examine:
    program: Program
    exercise_id: str | None
    step: int | None
    kind: Literal["xray"] = "xray"


@dataclass(frozen=True, slots=True)
class GatherEvidence:
    program: Program
    exercise_id: str
    kind: Literal["evidence"] = "evidence"


@dataclass(frozen=True, slots=True)
class Grade:
    """Carries the columns of its submission that never change, which saves reading the row."""

    id: str
    user_id: int
    exercise_id: str
    item_id: int | None
    accepted_at: datetime
    language: str
    source: str
    labels: dict[str, str] | list[str]
    plain: bool  # no assignment bears on it
    kind: Literal["submit"] = "submit"

    @classmethod
    def of(cls, row: Submission, *, plain: bool = False) -> Self:
        return cls(**{name: getattr(row, name) for name in _COLUMNS}, plain=plain)

    def row(self) -> Submission:
        return Submission(**{name: getattr(self, name) for name in _COLUMNS})


_COLUMNS = [name for name in Grade.__annotations__ if name not in ("plain", "kind")]


@dataclass(frozen=True, slots=True)
class Regrade:
    """One attempt of a regrade. While there was one to do, the queue adds this task again."""

    regrade_id: int
    kind: Literal["regrade"] = "regrade"


Task = Run | Examine | GatherEvidence | Grade | Regrade
TASK: TypeAdapter[Task] = TypeAdapter(Annotated[Task, Field(discriminator="kind")])

# Those whose only record is the job itself.
RUN_KINDS = ("run", "xray", "evidence")
