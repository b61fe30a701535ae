"""Spark has no time-out of its own. This stops runs that go on too long or write too much."""

import math
import select
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from app.engine.errors import JvmLost
from app.engine.lease import Lease
from app.engine.spark import Spark
from app.engine.strain import Strained
from app.limits import LimitExceeded
from app.workdir import files_under

_TICK_SECONDS = 0.1
# How long interrupted work may take to stop before its JVM is replaced.
_GRACE_SECONDS = 3.0
_MOST_SPILLED_MB = 2_000


@dataclass(slots=True, eq=False)
class _Watched:
    lease: Lease
    spark: Spark
    connection: socket.socket
    disk_used_before: float = math.inf
    stopped_at: float | None = None
    interrupted: bool = False


class Watchdog:
    def __init__(self) -> None:
        self._watched: set[_Watched] = set()
        self._lock = threading.Lock()
        threading.Thread(target=self._patrol, name="watchdog", daemon=True).start()

    @contextmanager
    def watching(self, lease: Lease, spark: Spark, connection: socket.socket) -> Iterator[None]:
        watched = _Watched(lease, spark, connection)
        with self._lock:
            for other in self._watched:
                other.lease.had_company = lease.had_company = True
            self._watched.add(watched)
        try:
            yield
        finally:
            # While its tasks hold the cores, it still counts as company for other runs.
            if watched.interrupted:
                _wait_for_abandoned_tasks(spark)
            with self._lock:
                self._watched.remove(watched)

    def _patrol(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                slow = [
                    each
                    for each in self._watched
                    if each.lease.busy_since < time.monotonic() - _TICK_SECONDS
                ]
            for watched in slow:
                _check(watched)


def _wait_for_abandoned_tasks(spark: Spark) -> None:
    """If they never stop, the supervisor replaces the JVM."""
    give_up = time.monotonic() + 2 * _GRACE_SECONDS
    with suppress(JvmLost):
        time.sleep(_TICK_SECONDS)
        while spark.jvm.abandoned_tasks() and time.monotonic() < give_up:
            time.sleep(_TICK_SECONDS)


def _check(watched: _Watched) -> None:
    lease, now = watched.lease, time.monotonic()
    if watched.stopped_at is None:
        try:
            _check_limits(watched)
        except LimitExceeded as limit:
            lease.stopped, watched.stopped_at = limit, now
    if watched.stopped_at is not None or _hung_up(watched.connection):
        # Again on each tick, since one request may start several queries.
        lease.interrupt()
        watched.interrupted = True
    if watched.stopped_at is not None and now > watched.stopped_at + _GRACE_SECONDS:
        watched.spark.jvm.kill()


def _check_limits(watched: _Watched) -> None:
    lease = watched.lease
    if time.monotonic() > lease.deadline:
        raise Strained.of(lease.workspace.limits, "wall_seconds")
    lease.workspace.check_disk()
    if _spilled_too_much(watched):
        raise Strained(
            "spill", f"Your code went over the disk limit of {_MOST_SPILLED_MB:,} MB for shuffles."
        )


def _spilled_too_much(watched: _Watched) -> bool:
    """The disk's own count comes first, since adding up thousands of shuffle files is slow."""
    folder, most = watched.spark.jvm.folder, _MOST_SPILLED_MB * 2**20
    try:
        used = shutil.disk_usage(folder).used
    except FileNotFoundError:  # gone with its JVM
        return False
    watched.disk_used_before = min(used, watched.disk_used_before)
    if used - watched.disk_used_before <= most:
        return False
    return sum(size for _, size in files_under(folder / "spill")) > most


def _hung_up(connection: socket.socket) -> bool:
    poll = select.poll()
    poll.register(max(connection.fileno(), 0), select.POLLRDHUP)
    return bool(poll.poll(0))
