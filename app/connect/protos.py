"""Spark Connect's protobuf messages, set up for plans as deep as a long loop makes them."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from google._upb._message import SetAllowOversizeProtos
from pyspark.sql.connect import proto

__all__ = ["allow_deep_plans", "allow_deep_plans_in_threads", "build", "proto"]
M = TypeVar("M")


def allow_deep_plans() -> None:
    """Protobuf gives up at about 49 chained calls. Our own limits take the place of its."""
    SetAllowOversizeProtos(True)
    sys.setrecursionlimit(30_000)


def allow_deep_plans_in_threads() -> None:
    allow_deep_plans()
    # Enough for the deepest message that protobuf will parse. Only touched pages cost memory.
    threading.stack_size(256 * 2**20)


def build(message: Callable[..., M], **fields: object) -> M:
    """Protobuf takes dicts for nested messages, which PySpark's type stubs do not know."""
    return message(**fields)
