"""Errors from the JVM, whether they came over gRPC or py4j."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status
from py4j.protocol import Py4JError, Py4JJavaError

from app.connect.messages import Failure
from app.connect.protos import proto
from app.limits import PlanProblem

Details = proto.FetchErrorDetailsResponse
_SQL_LINE = re.compile(r"[;(] ?line (\d+),? pos")


class SparkError(PlanProblem):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class JvmLost(Exception):
    """It died, or was replaced, during the call."""


@contextmanager
def java_errors() -> Iterator[None]:
    try:
        try:
            yield
        except Py4JJavaError as error:
            raise SparkError(_from_java(error.java_exception)) from None
    except Py4JError as error:
        raise JvmLost from error


@contextmanager
def grpc_errors(fetch_details: Callable[[str], Details]) -> Iterator[None]:
    try:
        try:
            yield
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.UNAVAILABLE:
                raise
            raise SparkError(_from_grpc(error, fetch_details)) from None
    except grpc.RpcError as error:
        raise JvmLost from error


def _from_grpc(error: grpc.RpcError, fetch_details: Callable[[str], Details]) -> Failure:
    status, info = rpc_status.from_call(error), ErrorInfo()
    if not (status and any(detail.Unpack(info) for detail in status.details)):
        return Failure(message=error.details() or "Spark gave no reason.")
    error_id = info.metadata.get("errorId")
    details = Details()
    # Spark cannot describe an exception that has no message.
    with suppress(grpc.RpcError):
        details = fetch_details(error_id) if error_id else details
    root = details.errors[details.root_error_idx] if details.errors else Details.Error()
    message = root.message or status.message
    contexts = (each for cause in details.errors for each in cause.spark_throwable.query_contexts)
    return Failure(
        message=message,
        cause=details.errors[root.cause_idx].message if root.HasField("cause_idx") else "",
        classes=json.loads(info.metadata.get("classes", "[]")),
        error_class=info.metadata.get("errorClass") or root.spark_throwable.error_class or None,
        parameters=dict(root.spark_throwable.message_parameters),
        sql_state=info.metadata.get("sqlState"),
        call_site=next((context.call_site for context in contexts if context.call_site), None),
        sql_line=_sql_line(message),
        details=details.SerializeToString(),
    )


def _from_java(exception: Any) -> Failure:
    classes = []
    ancestor = exception.getClass()
    while ancestor is not None:
        classes.append(ancestor.getName())
        ancestor = ancestor.getSuperclass()
    message = exception.getMessage() or classes[0]
    if "org.apache.spark.sql.AnalysisException" not in classes:
        return Failure(message=message, classes=tuple(classes))
    return Failure(
        message=message,
        classes=tuple(classes),
        error_class=exception.getCondition(),
        parameters=dict(exception.getMessageParameters()),
        sql_state=exception.getSqlState(),
        sql_line=_sql_line(message),
    )


def _sql_line(message: str) -> int | None:
    found = _SQL_LINE.search(message)
    return int(found[1]) if found else None
