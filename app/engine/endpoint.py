"""Where the engine is: a child process of ours, or a service that was started on its own."""

import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from app.limits import Cancelled, PlatformFault
from app.settings import Settings

_REMOTE_PATIENCE_SECONDS = 120


class Endpoint(Protocol):
    def connect(self, tick: Callable[[], None]) -> tuple[socket.socket, str]:
        """A connection, and the token to prove on it."""


@contextmanager
def open_endpoint(settings: Settings) -> Iterator[Endpoint]:
    if settings.engine_address is None:
        with closing(ChildEngine(settings)) as engine:
            yield engine
    else:
        yield RemoteEngine(settings.engine_address, token_file(settings))


def token_file(settings: Settings) -> Path:
    return settings.engine_token_file or settings.data_dir / "engine-token"


class ChildEngine:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._token = secrets.token_hex(32)
        self._lock = threading.Lock()
        self._closed = False
        self._start()

    def _start(self) -> None:
        with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
            self._address = listener.getsockname()
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-m", "app.engine.main", str(listener.fileno())],
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        assert self._process.stdin is not None
        self._process.stdin.write(f"{self._token}\n{self._settings.model_dump_json()}\n".encode())

    def connect(self, tick: Callable[[], None]) -> tuple[socket.socket, str]:
        with self._lock:
            if self._closed:
                raise Cancelled
            try:
                return socket.create_connection(self._address), self._token
            except ConnectionError:
                self._stop()
                self._start()
                return socket.create_connection(self._address), self._token

    def _stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=10)
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()


class RemoteEngine:
    def __init__(self, address: str, token_file: Path) -> None:
        host, _, port = address.rpartition(":")
        if not host or not port.isdigit():
            raise PlatformFault(f"The engine's address must be host:port, not {address!r}.")
        self._address = (host, int(port))
        self._token_file = token_file

    def connect(self, tick: Callable[[], None]) -> tuple[socket.socket, str]:
        """Waits for an engine that is still starting, or starting again."""
        deadline = time.monotonic() + _REMOTE_PATIENCE_SECONDS
        while True:
            try:
                token = self._token_file.read_text().strip()
                return socket.create_connection(self._address, timeout=5), token
            except OSError as error:
                if time.monotonic() > deadline:
                    raise PlatformFault(f"The engine cannot be reached: {error}") from error
            tick()
            time.sleep(0.2)
