"""Keeps one healthy JVM running, and replaces it when it dies or sticks."""

import logging
import signal
import subprocess
import threading
from pathlib import Path

from app.engine.errors import JvmLost, SparkError
from app.engine.health import Health
from app.engine.jvm import Jvm
from app.engine.jvm_process import start_jvm
from app.engine.spark import Spark
from app.limits import PlatformFault
from app.settings import Settings
from app.workdir import private_folder

_log = logging.getLogger(__name__)
_WATCH_SECONDS = 0.1
_RETRY_START_SECONDS = 5.0
_MOST_FAILED_STARTS = 4


class Supervisor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._changed = threading.Condition()
        self._spark: Spark | None = None
        self._fault: PlatformFault | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._killed_by_others = False
        self.starts = 0  # of a JVM that came up
        self._failed_starts = 0  # in a row
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, name="supervisor")
        self._thread.start()

    def spark(self) -> Spark:
        """Waits while it starts. Raises PlatformFault if it cannot."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._fault or (self._spark and self._spark.jvm.process.poll() is None)
            )
            if self._fault:
                raise self._fault
            assert self._spark is not None
            return self._spark

    def stop(self) -> None:
        self._stopping.set()
        while self._thread.is_alive():
            if self._process:
                self._process.kill()
            self._thread.join(0.1)

    def _keep_running(self) -> None:
        while not self._stopping.is_set():
            try:
                with private_folder() as folder:
                    self._run_one(folder)
            except (JvmLost, SparkError, PlatformFault, OSError) as error:
                # One that was killed while starting is simply started again.
                killed = isinstance(error, JvmLost) or self._killed_by_others
                self._failed_starts += 1
                if not killed or self._failed_starts > _MOST_FAILED_STARTS:
                    self._publish(None, PlatformFault(f"Spark could not start. {error}"))
                    self._stopping.wait(_RETRY_START_SECONDS)
        self._publish(None, PlatformFault("Spark has been stopped."))

    def _run_one(self, folder: Path) -> None:
        self._killed_by_others = False
        with start_jvm(folder, self._settings) as process:
            self._process = process
            try:
                jvm = Jvm(process, folder)
                try:
                    spark = Spark(jvm)
                    # Loading Spark's classes takes seconds, which no run should be charged for.
                    spark.rehearse()
                    self.starts += 1
                    self._failed_starts = 0
                    self._publish(spark, None)
                    self._watch(spark)
                finally:
                    jvm.close()
            finally:
                self._killed_by_others = process.poll() == -signal.SIGKILL
                process.kill()
                self._publish(None, None)

    def _publish(self, spark: Spark | None, fault: PlatformFault | None) -> None:
        with self._changed:
            self._spark, self._fault = spark, fault
            self._changed.notify_all()

    def _watch(self, spark: Spark) -> None:
        """Returns when the JVM should be replaced."""
        health = Health(spark, patience=2 * self._settings.limits.wall_seconds + 20)
        while spark.jvm.process.poll() is None and health.sound:
            if self._stopping.wait(_WATCH_SECONDS):
                return
        if not self._stopping.is_set():
            _log.warning("Spark died or stuck, and is being replaced.")
