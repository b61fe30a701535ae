"""Carries the real PySpark client's requests over the sandbox's pipe, in place of gRPC."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from google.rpc.error_details_pb2 import ErrorInfo
from pydantic_core import to_json
from pyspark.errors.exceptions.connect import convert_exception
from pyspark.sql.connect.client import ChannelBuilder

from app.connect.messages import Answer, Call, Failure, Refusal, Upload
from app.connect.protos import proto
from app.sandbox.protocol import TO_SANDBOX, Request
from app.wire import Channel
from app.workdir import files_under


class NotAllowed(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(f"{refusal.message} {refusal.hint}")
        self.refusal = refusal


class Relay(ChannelBuilder):
    """Both the client's channel builder and the channel that it builds."""

    def __init__(self) -> None:
        super().__init__()
        self.channel: Channel | None = None
        self.scratch = Path()
        self.may_read_files = False
        self.requests = 0
        self._shared: dict[Path, tuple[int, int]] = {}
        self._lock = threading.RLock()

    @property
    def host(self) -> str:
        return "spark-forge"

    def toChannel(self) -> Any:
        return self

    def close(self) -> None:
        pass

    def ask(self, request: Request) -> Answer:
        assert self.channel is not None
        with self._lock:
            if not isinstance(request, Upload):
                self.share_files()
            self.requests += 1
            self.channel.send(request)
            reply = self.channel.receive(TO_SANDBOX)
        if isinstance(reply, Refusal):
            raise NotAllowed(reply)
        if isinstance(reply, Failure):
            raise _as_pyspark_raises_it(reply)
        return reply

    def share_files(self) -> None:
        """Spark has a folder of its own, and gets copies of the files that Python writes."""
        for path in self.changed_files() if self.may_read_files else ():
            self.ask(Upload(path=str(path), content=path.read_bytes()))

    def changed_files(self) -> list[Path]:
        stats = {path: path.stat() for path, _ in files_under(self.scratch) if path.is_file()}
        now = {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}
        changed = [path for path, version in now.items() if self._shared.get(path) != version]
        self._shared = now
        return changed

    def unary_stream(
        self, path: str, request_serializer: Any, response_deserializer: Any, **_: object
    ) -> Callable[..., Iterator[Any]]:
        def call(request: Any, **_: object) -> Iterator[Any]:
            payload = request_serializer(request) if hasattr(request, "session_id") else b""
            for data in self.ask(Call(method=path.rpartition("/")[2], request=payload)).responses:
                response = response_deserializer(data)
                response.session_id = request.session_id
                response.server_side_session_id = ""
                yield response

        return call

    def unary_unary(self, *arguments: Any, **options: Any) -> Callable[..., Any]:
        stream = self.unary_stream(*arguments, **options)
        return lambda request, **_: next(stream(request))

    stream_unary = unary_unary


def _as_pyspark_raises_it(failure: Failure) -> Exception:
    metadata = {
        "classes": to_json(failure.classes).decode(),
        "messageParameters": to_json(failure.parameters).decode(),
        "errorClass": failure.error_class,
        "sqlState": failure.sql_state,
    }
    info = ErrorInfo(
        reason=next(iter(failure.classes), ""),
        metadata={key: value for key, value in metadata.items() if value},
    )
    details = proto.FetchErrorDetailsResponse.FromString(failure.details)
    if details.errors:
        details.errors[details.root_error_idx].message = failure.message
    error = convert_exception(info, failure.message, details)
    vars(error)["spark_failure"] = failure.model_copy(update={"details": b""})
    return error
