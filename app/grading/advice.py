"""The rule for all of the tutor's work: it ends in time, and its failure costs nothing."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from app.limits import Cancelled

_log = logging.getLogger(__name__)


class Deadline(threading.Event):
    """Counts as set, too, once its time is up or `cancel` is."""

    def __init__(self, seconds: float, cancel: threading.Event | None) -> None:
        super().__init__()
        self._end = time.monotonic() + seconds
        self._cancel = cancel

    def is_set(self) -> bool:
        cancelled = bool(self._cancel and self._cancel.is_set())
        return super().is_set() or cancelled or time.monotonic() > self._end


@contextmanager
def advisory(seconds: float, cancel: threading.Event | None) -> Iterator[threading.Event]:
    """Gives a `Task.cancel` that fires in time. Only the caller's own cancellation gets out."""
    try:
        yield Deadline(seconds, cancel)
    except Cancelled:
        if cancel is not None and cancel.is_set():
            raise
    except Exception:
        _log.exception("The tutor failed, so the report goes without its advice.")
