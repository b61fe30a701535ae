"""Work that repeats in a thread of its own."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


@contextmanager
def repeating(
    work: Callable[[threading.Event], object],
    seconds: float,
    failure: str,
    *,
    at_once: bool = False,
    patience: float | None = None,
) -> Iterator[None]:
    """`work` is given the event that ends it. The block's end waits `patience` seconds for it."""
    stop = threading.Event()

    def repeat() -> None:
        pause = 0 if at_once else seconds
        while not stop.wait(pause):
            pause = seconds
            try:
                work(stop)
            except Exception:
                _log.exception(failure)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(patience)
