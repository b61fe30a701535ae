"""Where the engine is: a child process of ours, or a service that was started on its own."""

import random
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Protocol

from app.limits import Cancelled, PlatformFault
from app.settings import Settings

_REMOTE_PATIENCE_SECONDS = 120
_CONNECT_SECONDS = 3
_SHUN_SECONDS = 15
_RESOLVE_SECONDS = 5

_Address = tuple[str, int]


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
    """One engine or several, which take turns. One that does not answer is passed over."""

    def __init__(self, addresses: str, token_file: Path) -> None:
        self._names = [_host_and_port(each.strip()) for each in addresses.split(",")]
        self._token_file = token_file
        self._turns = count(random.randrange(1000))  # or all workers would start on the first
        self._found: list[_Address] = []
        self._found_until = 0.0
        self._shunned_until: dict[_Address, float] = {}

    def connect(self, tick: Callable[[], None]) -> tuple[socket.socket, str]:
        """Waits for an engine that is still starting, or starting again."""
        deadline = time.monotonic() + _REMOTE_PATIENCE_SECONDS
        while True:
            try:
                token = self._token_file.read_text(encoding="utf-8-sig").strip()
                return self._connect_to_any(tick), token
            except OSError as error:
                if time.monotonic() > deadline:
                    raise PlatformFault(f"The engine cannot be reached: {error}") from error
            tick()
            time.sleep(0.2)

    def each(self) -> dict[str, "RemoteEngine"]:
        """An endpoint for every engine alone, by its address."""
        addresses = (f"{host}:{port}" for host, port in self._engines())
        return {address: RemoteEngine(address, self._token_file) for address in addresses}

    def _connect_to_any(self, tick: Callable[[], None]) -> socket.socket:
        engines, moment = self._engines(), time.monotonic()
        shunned = [each for each in engines if self._shunned_until.get(each, 0) > moment]
        trusted = [each for each in engines if each not in shunned]
        first = next(self._turns) % max(len(trusted), 1)
        failure = OSError("its name does not resolve")
        for address in (*trusted[first:], *trusted[:first], *shunned):
            try:
                return socket.create_connection(address, timeout=_CONNECT_SECONDS)
            except OSError as error:
                failure = error
                self._shunned_until[address] = time.monotonic() + _SHUN_SECONDS
            tick()
        self._found_until = 0  # one that starts again may have a new address
        raise failure

    def _engines(self) -> list[_Address]:
        if time.monotonic() > self._found_until:
            found: set[_Address] = set()
            for host, port in self._names:
                with suppress(socket.gaierror):
                    answers = socket.getaddrinfo(host, port, socket.AF_INET, socket.SOCK_STREAM)
                    found.update((str(answer[4][0]), port) for answer in answers)
            self._found, self._found_until = sorted(found), time.monotonic() + _RESOLVE_SECONDS
        return self._found


def _host_and_port(address: str) -> _Address:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise PlatformFault(f"The engine's address must be host:port, not {address!r}.")
    return host, int(port)
