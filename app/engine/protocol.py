"""What a worker and the engine say to each other. One connection serves one run."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from app.connect.messages import Answer, Call, Failure, Refusal, Upload
from app.content.models import Kind
from app.engine.xray_protocol import XrayReply, XrayRequest
from app.limits import Limits
from app.plans.trait_names import Trait
from app.wire import Message

Profile = Literal["default", "grading"]


class Input(Message):
    name: str
    qualified_name: str | None
    digest: str  # of the rows, which are sent only if the engine lacks them


Inputs = tuple[Input, ...]


class Hello(Message):
    """Answered once Spark is up."""

    token: str


class Open(Message):
    type: Literal["open"] = "open"
    inputs: Inputs
    other_cases: tuple[Inputs, ...] = ()  # where to run the plan too, if it can be bound
    any_order: bool = False  # nobody will look at the order of the result's rows
    profile: Profile
    limits: Limits
    scratch: str
    alone: bool = False  # wait until no other run is using Spark, and keep others out


class Store(Message):
    type: Literal["store"] = "store"
    digest: str
    rows: bytes  # an Arrow stream


class Preview(Message):
    type: Literal["preview"] = "preview"
    plan: bytes
    rows: int


class Evaluate(Message):
    type: Literal["evaluate"] = "evaluate"
    plan: bytes
    classify: bool
    rows: int | None = None  # all of them, by default


class Blame(Message):
    """Asks which call caused the latest failure."""

    type: Literal["blame"] = "blame"


class ListFiles(Message):
    type: Literal["list_files"] = "list_files"


class ListTraits(Message):
    type: Literal["list_traits"] = "list_traits"
    plan: bytes
    with_steps: bool  # finding the step behind each trait takes two more plans


class Traits(Message):
    type: Literal["traits"] = "traits"
    found: tuple[tuple[Trait, int | None], ...]  # each with the plan id of its step


class Greeting(Message):
    type: Literal["greeting"] = "greeting"
    sessions: int  # that are open in Spark
    host: str
    instance: str  # new for each engine process
    restarts: int  # of the JVM, by this process


class Missing(Message):
    type: Literal["missing"] = "missing"
    digests: tuple[str, ...]


class Rows(Message):
    type: Literal["rows"] = "rows"
    stream: bytes  # Arrow


class PlannedStep(Message):
    plan_id: int
    kind: Kind | None
    accepted: tuple[Kind, ...]
    reason: str
    only_names_a_source: bool


Output = Annotated[Rows | Failure, Field(discriminator="type")]


class Evaluation(Message):
    type: Literal["evaluation"] = "evaluation"
    output: Output
    other_outputs: tuple[Output, ...] = ()  # none if the script must run again for each case
    steps: tuple[PlannedStep, ...] = ()


class Culprit(Message):
    type: Literal["culprit"] = "culprit"
    plan_id: int | None


class Files(Message):
    type: Literal["files"] = "files"
    paths: tuple[str, ...]


class Stopped(Message):
    """The run is over."""

    type: Literal["stopped"] = "stopped"
    cause: Literal[
        "limit",  # beyond doubt the learner's
        "strain",  # a time-out, a lack of memory or a crash, which may have had another cause
        "fault",  # ours
    ]
    limit: str = ""
    message: str


Request = (
    Open | Store | Call | Upload | Preview | Evaluate | Blame | ListFiles | ListTraits | XrayRequest
)
Reply = (
    Answer
    | Failure
    | Refusal
    | Missing
    | Rows
    | Evaluation
    | Culprit
    | Files
    | Traits
    | Greeting
    | Stopped
    | XrayReply
)
HELLO = TypeAdapter(Hello)
REQUEST = TypeAdapter[Request](Annotated[Request, Field(discriminator="type")])
REPLY = TypeAdapter[Reply](Annotated[Reply, Field(discriminator="type")])
