"""One sandbox, from the outside: talks to it, and holds it to its limits."""

import fcntl
import math
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from app.limits import LimitExceeded, Limits, PlatformFault, Refused
from app.sandbox.protocol import FROM_SANDBOX, READY, Finished, Job, Ready, Reply, Request
from app.wire import TICK_SECONDS, Channel, Closed, Malformed, Oversized
from app.workdir import check_room, files_under, remove_tree

_START_SECONDS = 60
_PIPE_BYTES = 2**19


class SandboxDied(Exception):
    """It ended without a word: through the learner's code, or because someone killed it."""


class Sandbox:
    def __init__(
        self, limits: Limits, scratch: Path, pipe: socket.socket, outputs: tuple[int, int]
    ) -> None:
        self.scratch = scratch
        self._limits = limits
        self._pipe = pipe
        self._printed = {descriptor: bytearray() for descriptor in outputs}
        self._pid = self._pidfd = -1
        self._next_check = 0.0
        self._finished = False
        for descriptor in outputs:
            os.set_blocking(descriptor, False)
            # Room for all that a script may print, so that printing never waits for a tick.
            with suppress(PermissionError):
                fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def attach(self, pid: int, pidfd: int) -> None:
        self._pid, self._pidfd = pid, pidfd

    def wait_until_confined(self) -> None:
        """It must answer now, so that a death while it was spare is never put down to a script."""
        channel = Channel.with_deadline(self._pipe, _START_SECONDS)
        try:
            channel.send(Ready())
            channel.receive(READY)
        except (Closed, Malformed) as error:
            self._drain()
            raise PlatformFault(f"The sandbox could not be set up. {self.printed()[1]}") from error

    def run(
        self, job: Job, answer: Callable[[Request], Reply], tick: Callable[[], None]
    ) -> Finished:
        """While `answer` waits for Spark, it must keep calling `check`."""
        deadline = time.monotonic() + self._limits.wall_seconds

        def watch() -> None:
            tick()
            self.check()
            if time.monotonic() > deadline:
                raise LimitExceeded.of(self._limits, "wall_seconds")

        channel = Channel(self._pipe, watch)
        most_bytes = math.ceil(self._limits.plan_mb * 2**20 * 4 / 3)  # as base64
        try:
            channel.send(job)
            while not isinstance(message := channel.receive(FROM_SANDBOX, most_bytes), Finished):
                channel.send(answer(message))
            self._check_now()
            # A script can swallow the error of a write, and go on with half a file.
            if message.raised or any(files_under(self.scratch)):
                check_room(self.scratch)
            return message
        except Oversized:
            raise LimitExceeded.of(self._limits, "plan_mb") from None
        except Malformed:
            raise Refused(
                "Your code wrote to the sandbox's own connection.", "Talk to Spark through `spark`."
            ) from None
        except Closed:
            self._check_now()
            raise SandboxDied from None
        finally:
            self._finished = True
            self.kill()
            self._drain()

    def check(self) -> None:
        if not self._finished and time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + TICK_SECONDS
            self._check_now()

    def _check_now(self) -> None:
        limits = self._limits
        self._drain()
        used = {
            "output_kb": sum(map(len, self._printed.values())) / 1024,
            "files": len(list(islice(files_under(self.scratch), limits.files + 1))),
        }
        with suppress(psutil.Error), (process := psutil.Process(self._pid)).oneshot():
            used["cpu_seconds"] = sum(process.cpu_times()[:2])
            used["threads"] = process.num_threads()
            # All that it ever wrote, since a deleted file that is still open takes space too.
            used["disk_mb"] = process.io_counters().write_chars / 2**20
        for name, amount in used.items():
            if amount > getattr(limits, name):
                raise LimitExceeded.of(limits, name)

    def _drain(self) -> None:
        for descriptor, printed in self._printed.items():
            with suppress(BlockingIOError):
                if len(printed) <= self._limits.output_kb * 1024:
                    printed += os.read(descriptor, _PIPE_BYTES)

    def printed(self) -> tuple[str, str]:
        most = self._limits.output_kb * 1024
        stdout, stderr = (data[:most].decode(errors="replace") for data in self._printed.values())
        return stdout, stderr

    def kill(self) -> None:
        with suppress(OSError):
            signal.pidfd_send_signal(self._pidfd, signal.SIGKILL)

    def clean_up(self) -> None:
        if self._pidfd >= 0:
            self.kill()
            ended = select.poll()
            ended.register(self._pidfd)
            ended.poll(10_000)
            os.close(self._pidfd)
        self._pipe.close()
        for descriptor in self._printed:
            os.close(descriptor)
        remove_tree(self.scratch)
