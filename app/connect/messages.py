"""What a script asks of Spark, and what comes back. Protobuf stays opaque here."""

from typing import Literal

from app.wire import Message

# A script's input variables are bound by this id, so no view of the same name can replace them.
INPUT_ID_PREFIX = "input/"


class Call(Message):
    type: Literal["call"] = "call"
    method: str
    request: bytes


class Upload(Message):
    """A file that the script wrote with Python, and may now read with Spark."""

    type: Literal["upload"] = "upload"
    path: str
    content: bytes


class Answer(Message):
    type: Literal["answer"] = "answer"
    responses: tuple[bytes, ...] = ()


class Failure(Message):
    """An error raised by Spark."""

    type: Literal["failure"] = "failure"
    message: str
    classes: tuple[str, ...] = ()  # the JVM exception's class and its ancestors
    cause: str = ""  # the message of the error behind it
    error_class: str | None = None
    parameters: dict[str, str] = {}  # noqa: RUF012
    sql_state: str | None = None
    call_site: str | None = None  # file:line of the Column operation that raised
    sql_line: int | None = None  # counted within the SQL text that raised
    details: bytes = b""  # a FetchErrorDetailsResponse


class Refusal(Message):
    type: Literal["refusal"] = "refusal"
    message: str
    hint: str
    plan_id: int | None = None
