"""Whether Spark is ready yet, for pages that are served while it starts."""

import logging
import threading
from typing import Protocol

from pydantic import BaseModel

from app.jobs.changes import Changes
from app.limits import Cancelled, PlatformFault

log = logging.getLogger(__name__)


class SparkStatus(BaseModel):
    ready: bool
    failed: bool


class Starting(Protocol):
    """This process's grader, or the workers of the shared queue."""

    @property
    def ready(self) -> bool: ...

    def wait_ready(self) -> None: ...


class WarmUp:
    def __init__(self, workers: Starting, changes: Changes) -> None:
        self._workers = workers
        self._changes = changes
        self._failed = False
        threading.Thread(target=self._watch, name="warm-up", daemon=True).start()

    def status(self) -> SparkStatus:
        ready = self._workers.ready
        return SparkStatus(ready=ready, failed=self._failed and not ready)

    async def wait(self, seconds: float) -> SparkStatus:
        await self._changes.wait_until(lambda: self._workers.ready or self._failed, seconds)
        return self.status()

    def _watch(self) -> None:
        try:
            self._workers.wait_ready()
        except Cancelled:
            return
        except PlatformFault as fault:
            self._failed = True
            if not self._changes.closed:
                log.error("Spark could not start: %s", fault)
        else:
            log.info("Spark is ready.")
        self._changes.announce()
