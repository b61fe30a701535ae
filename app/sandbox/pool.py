"""Keeps a confined process ready, so that no run waits for a fork."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from app.confinement.process import FORK_SERVER_ENVIRONMENT
from app.limits import Cancelled, Limits, PlatformFault
from app.sandbox.process import Sandbox
from app.workdir import private_folder

_SPARES = 3  # a script that is run for each case takes that many at once


class SandboxPool:
    def __init__(self, limits: Limits, folder: Path) -> None:
        self._limits = limits
        self._folder = folder
        self._spares: deque[Sandbox] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self._chores = ThreadPoolExecutor(1, thread_name_prefix="sandboxes")
        self._start_fork_server()
        self._chores.submit(self._add_spares)

    def _start_fork_server(self) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        module = "app.sandbox.inside.fork_server"
        with theirs:
            self._server = subprocess.Popen(
                [
                    sys.executable,
                    "-I",
                    "-m",
                    module,
                    str(theirs.fileno()),
                    self._limits.model_dump_json(),
                ],
                pass_fds=[theirs.fileno()],
                env=FORK_SERVER_ENVIRONMENT,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    @contextmanager
    def take(self) -> Iterator[Sandbox]:
        """A sandbox is used once. It and its folder are gone soon after."""
        if self._closed:
            raise Cancelled
        sandbox = self._live_spare() or _confined(self._fork())
        try:
            yield sandbox
        finally:
            sandbox.kill()
            with suppress(RuntimeError):  # the pool has closed
                self._chores.submit(self._add_spares)
                self._chores.submit(sandbox.clean_up)

    def _live_spare(self) -> Sandbox | None:
        with suppress(IndexError):
            while True:
                with suppress(PlatformFault):
                    return _confined(self._spares.popleft())
        return None

    def _add_spares(self) -> None:
        while len(self._spares) < _SPARES:
            self._spares.append(self._fork())

    def _fork(self) -> Sandbox:
        scratch = Path(tempfile.mkdtemp(dir=self._folder))
        pipe, their_pipe = socket.socketpair()
        (stdout, their_stdout), (stderr, their_stderr) = os.pipe(), os.pipe()
        sandbox = Sandbox(self._limits, scratch, pipe, (stdout, stderr))
        try:
            with self._lock:
                if self._server.poll() is not None and not self._closed:
                    self._requests.close()
                    self._start_fork_server()
                theirs = [their_pipe.fileno(), their_stdout, their_stderr]
                socket.send_fds(self._requests, [bytes(scratch)], theirs)
                pid, (pidfd,), _, _ = socket.recv_fds(self._requests, 32, 1)
        except (OSError, ValueError) as error:
            sandbox.clean_up()
            if self._closed:
                raise Cancelled from None
            raise PlatformFault("The sandbox could not be started.") from error
        finally:
            their_pipe.close()
            os.close(their_stdout)
            os.close(their_stderr)
        sandbox.attach(int(pid), pidfd)
        return sandbox

    def close(self) -> None:
        self._closed = True
        self._server.kill()  # its forks die with it
        self._chores.shutdown()
        self._server.wait()
        self._requests.close()
        for spare in self._spares:
            spare.clean_up()


def _confined(sandbox: Sandbox) -> Sandbox:
    try:
        sandbox.wait_until_confined()
    except PlatformFault:
        sandbox.clean_up()
        raise
    return sandbox


@contextmanager
def open_sandboxes(limits: Limits) -> Iterator[SandboxPool]:
    with private_folder() as folder, closing(SandboxPool(limits, folder)) as pool:
        yield pool
