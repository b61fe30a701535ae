"""Lets a request wait for a worker thread without polling and without holding a thread."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

_Waiters = dict[asyncio.Event, Callable[[], bool]]


class Changes:
    def __init__(self) -> None:
        self._waiters: dict[asyncio.AbstractEventLoop, _Waiters] = {}
        self._lock = threading.Lock()
        self.closed = False

    def announce(self) -> None:
        """Wake the waiters whose condition now holds. Any thread may call this."""
        with self._lock:
            # Once for each loop: to wake a whole class at every change would cost more than a job.
            for loop, waiters in self._waiters.items():
                loop.call_soon_threadsafe(self._wake, waiters)

    def close(self) -> None:
        """End every wait, so that no open request holds up a shutdown."""
        self.closed = True
        self.announce()

    async def wait_until(self, condition: Callable[[], bool], seconds: float) -> None:
        """Return once the condition holds or the time is up."""
        event, loop = asyncio.Event(), asyncio.get_running_loop()
        with self._lock:
            waiters = self._waiters.setdefault(loop, {})
            waiters[event] = condition
        try:
            if not (self.closed or condition()):
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await event.wait()
        finally:
            with self._lock:
                del waiters[event]
                if not waiters:
                    del self._waiters[loop]

    def _wake(self, waiters: _Waiters) -> None:
        for event, condition in waiters.items():
            if self.closed or condition():
                event.set()
