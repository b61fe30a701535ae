"""What a worker and a sandbox say to each other."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, TypeAdapter

from app.connect.messages import Answer, Call, Failure, Refusal, Upload
from app.content.models import Language
from app.wire import Message

SCRIPT_NAME = "script.py"
LONGEST_TEXT = 4_000
Text = Annotated[str, StringConstraints(max_length=LONGEST_TEXT)]
Line = Annotated[int, Field(ge=1, le=10**6)] | None
Name = Annotated[str, StringConstraints(max_length=100)]
Names = Annotated[tuple[Name, ...], Field(max_length=1_000)]
SparkNames = Annotated[dict[Name, Name], Field(max_length=1_000)]  # "DataFrame" or "Column"
MOST_FINDINGS = 20
# What to ask Spark once the script has ended: the names that it renamed, or its rows as well.
Examine = Literal["nothing", "renames", "rows"]
FindingKind = Literal[
    "rename_missing",
    "union_by_position",
    "join_multiplied",
    "join_dropped",
    "filter_after_outer_join",
    "any_row_kept",
    "explode_dropped",
    "negation_dropped_nulls",
    "null_in_list",
    "null_in_arithmetic",
    "null_in_concat",
    "count_skipped_nulls",
    "no_otherwise",
    "numbers_as_text",
    "running_total",
]


class Source(Message):
    text: str
    language: Language


class Job(Message):
    source: Source
    prelude: tuple[Source, ...]
    notebook: bool
    silent: bool = False  # nobody will read what it prints, so that counts against no limit
    tables: tuple[str, ...]
    files: dict[str, bytes]
    examine: Examine = "nothing"
    most_requests: int = 0  # the run's limit, which examining renames must not reach


class Ready(Message):
    """Sent once confined, before any learner code has run."""

    type: Literal["ready"] = "ready"


class Show(Message):
    type: Literal["show"] = "show"
    plan: bytes
    position: int  # characters printed so far


class Site(Message):
    """A call in the learner's code, and the ids of the plan nodes that it made."""

    op: Annotated[str, StringConstraints(max_length=100)]
    line: Line
    code: Text
    fingerprint: Text  # the same however the call is spaced or commented
    plan_ids: tuple[int, ...]


class Scene(Message):
    """The script at the moment of an error."""

    start_column: int
    end: tuple[int, int]  # the line and column at which the failing expression ends
    spark_names: SparkNames
    owner: Name  # the type or module that lacked an attribute
    offered: Annotated[dict[Name, Names], Field(max_length=10)]  # names that exist, by their owner


class Finding(Message):
    """A sign of a silent mistake, seen in the script's own frames."""

    kind: FindingKind
    line: Line
    names: Names
    count: Annotated[int, Field(ge=0, le=2**63)] = 0  # of the rows affected


class Raised(Message):
    """Why the script did not end normally."""

    exception: Text  # the name of its class
    message: Text
    line: Line = None
    failure: Failure | None = None
    refusal: Refusal | None = None
    limit: str | None = None
    scene: Scene | None = None


class Finished(Message):
    type: Literal["finished"] = "finished"
    raised: Raised | None = None
    result_type: Text | None = None  # None if there is no `result`
    plan: bytes | None = None  # if `result` is a DataFrame
    sites: tuple[Site, ...] = ()
    spark_names: SparkNames = {}  # noqa: RUF012
    findings: Annotated[tuple[Finding, ...], Field(max_length=MOST_FINDINGS)] = ()


Request = Call | Upload | Show
JOB = TypeAdapter(Job)
READY = TypeAdapter(Ready)
FROM_SANDBOX = TypeAdapter[Request | Finished](
    Annotated[Request | Finished, Field(discriminator="type")]
)
Reply = Answer | Failure | Refusal
TO_SANDBOX = TypeAdapter[Reply](Annotated[Reply, Field(discriminator="type")])
