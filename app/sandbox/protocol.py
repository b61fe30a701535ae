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


class Raised(Message):
    """Why the script did not end normally."""

    exception: Text  # the name of its class
    message: Text
    line: Line = None
    failure: Failure | None = None
    refusal: Refusal | None = None
    limit: str | None = None


class Finished(Message):
    type: Literal["finished"] = "finished"
    raised: Raised | None = None
    result_type: Text | None = None  # None if there is no `result`
    plan: bytes | None = None  # if `result` is a DataFrame
    sites: tuple[Site, ...] = ()


Request = Call | Upload | Show
JOB = TypeAdapter(Job)
READY = TypeAdapter(Ready)
FROM_SANDBOX = TypeAdapter[Request | Finished](
    Annotated[Request | Finished, Field(discriminator="type")]
)
Reply = Answer | Failure | Refusal
TO_SANDBOX = TypeAdapter[Reply](Annotated[Reply, Field(discriminator="type")])
