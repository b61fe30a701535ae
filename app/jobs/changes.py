"""Lets a request wait for a worker thread without polling and without holding a thread."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress


class Changes:
    def __init__(self) -> None:
        self._waiters: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._lock = threading.Lock()
        self.closed = False

    def announce(self) -> None:
        """Make every waiter look again. Any thread may call this."""
        with self._lock:
            for event, loop in self._waiters.items():
                loop.call_soon_threadsafe(event.set)

    def close(self) -> None:
        """End every wait, so that no open request holds up a shutdown."""
        self.closed = True
        self.announce()

    async def wait_until(self, condition: Callable[[], bool], seconds: float) -> None:
        """Return once the condition holds or the time is up."""
        event = asyncio.Event()
        with self._lock:
            self._waiters[event] = asyncio.get_running_loop()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while not (self.closed or condition()):
                        await event.wait()
                        event.clear()
        finally:
            with self._lock:
                del self._waiters[event]
