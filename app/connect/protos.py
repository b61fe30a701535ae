"""Spark Connect's protobuf messages, set up for plans as deep as a long loop makes them."""

import sys
import threading

from google._upb._message import SetAllowOversizeProtos
from pyspark.sql.connect import proto

__all__ = ["allow_deep_plans", "proto"]


def allow_deep_plans() -> None:
    """Protobuf gives up at about 49 chained calls. Our own limits take the place of its."""
    SetAllowOversizeProtos(True)
    sys.setrecursionlimit(30_000)


def allow_deep_plans_in_threads() -> None:
    allow_deep_plans()
    # Enough for the deepest message that protobuf will parse. Only touched pages cost memory.
    threading.stack_size(256 * 2**20)
