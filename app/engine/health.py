"""Checks that tell a JVM which is alive but useless."""

import logging
import threading
import time
from collections.abc import Callable

import psutil

from app.engine.errors import JvmLost, SparkError
from app.engine.spark import Spark

_log = logging.getLogger(__name__)
_PROBE_EVERY_SECONDS = 10.0
_TASKS_EVERY_SECONDS = 0.5
# On a busy machine a cancelled task takes long to end, so it is the JVM's CPU time that counts.
_ABANDONED_CPU_SECONDS = 3.0
_ABANDONED_SECONDS = 30.0


class Health:
    """Each check has a thread, since a frozen JVM never answers."""

    def __init__(self, spark: Spark, patience: float) -> None:
        """`patience` is how long a query may wait while other runs hold every task slot."""
        self._spark = spark
        self._patience = patience
        self._failed = False
        self._abandoned_since: dict[int, tuple[float, float]] = {}  # by the clock, and in CPU
        self._passed_at: dict[object, float] = {}
        for check, interval in (
            (spark.probe, _PROBE_EVERY_SECONDS),
            (self._look_for_stuck_tasks, _TASKS_EVERY_SECONDS),
        ):
            self._passed_at[check] = time.monotonic()
            threading.Thread(target=self._repeat, args=(check, interval), daemon=True).start()

    @property
    def sound(self) -> bool:
        return (
            not self._failed and time.monotonic() - min(self._passed_at.values()) < self._patience
        )

    def _repeat(self, check: Callable[[], None], interval: float) -> None:
        while self._spark.jvm.process.returncode is None:
            time.sleep(interval)
            try:
                check()
            except (
                JvmLost,
                psutil.NoSuchProcess,
                ValueError,
            ):  # the last from a closed gRPC channel
                return
            except SparkError as error:
                _log.warning("Spark failed its health check: %s", error)
                self._failed = True
            self._passed_at[check] = time.monotonic()

    def _look_for_stuck_tasks(self) -> None:
        """A task inside a regular expression ignores its interrupt, and holds a core for ever."""
        self._spark.jvm.count_sessions()
        now = time.monotonic(), sum(psutil.Process(self._spark.jvm.process.pid).cpu_times()[:2])
        self._abandoned_since = {
            task: self._abandoned_since.get(task, now) for task in self._spark.jvm.abandoned_tasks()
        }
        clock, cpu = min(self._abandoned_since.values(), default=now)
        self._failed |= now[0] - clock > _ABANDONED_SECONDS or now[1] - cpu > _ABANDONED_CPU_SECONDS
