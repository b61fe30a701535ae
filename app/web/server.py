"""The HTTP server."""

import asyncio
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from types import FrameType

import uvicorn

from app.web.application import create_app
from app.web.services import Services


class Server(uvicorn.Server):
    def __init__(self, services: Services) -> None:
        config = uvicorn.Config(
            create_app(services),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=ceil(services.settings.shutdown_seconds) + 2,
        )
        super().__init__(config)
        self._services = services
        self._grace_seconds = 0.0

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGTERM and self._services.warm_up.status().ready:
            self._grace_seconds = self._services.settings.shutdown_seconds
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn closes the port at once, and waits for the requests that it has."""
        await asyncio.gather(super().shutdown(sockets), self._end_jobs_then_waits())

    async def _end_jobs_then_waits(self) -> None:
        await asyncio.to_thread(self._services.dispatcher.drain, self._grace_seconds)
        self._services.changes.close()


@contextmanager
def serving_in_a_thread(services: Services, listener: socket.socket) -> Iterator[None]:
    server = Server(services)
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
