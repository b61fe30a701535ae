"""Stands in for PySpark's worker daemon: one confined fork for each task, killed when it ends.

The JVM reads our socket's path from standard output, connects once for each task, and writes to
standard input the ids of workers that it wants killed.
"""

import gc
import os
import select
import signal
import socket
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from io import BufferedIOBase
from typing import NoReturn

import psutil

from app.confinement.files import Grant
from app.confinement.process import confine, die_with_parent, prepare_to_confine
from app.limits import Limits

_WORKER_MODULES = ("pyspark.worker", "pyspark.sql.worker.analyze_udtf")
_PRELOADED = [
    "numpy.random",
    "pandas",
    "pyarrow",
    "pyarrow.compute",
    "pyarrow.pandas_compat",
    "pyspark.core.broadcast",
    "pyspark.core.files",
    "pyspark.sql.functions",
    "pyspark.sql.connect.udf",
]
_INT = struct.Struct("!i")
_WATCH_MILLISECONDS = 100

WorkerMain = Callable[[BufferedIOBase, BufferedIOBase], None]


class CpuLimitExceeded(BaseException):
    """The engine recognises its name in the traceback."""


@dataclass(frozen=True, slots=True)
class _Worker:
    pid: int
    pidfd: int
    connection: socket.socket


class _Daemon:
    def __init__(self, limits: Limits, worker_main: WorkerMain) -> None:
        self._limits = limits
        self._worker_main = worker_main
        self._grants = prepare_to_confine()
        self._workers: list[_Worker] = []
        self._poll = select.poll()
        self._next_check = 0.0

    def serve(self, listener: socket.socket) -> None:
        self._poll.register(0, select.POLLIN)
        self._poll.register(listener, select.POLLIN)
        while True:
            ready = dict(self._poll.poll(_WATCH_MILLISECONDS if self._workers else None))
            unwanted = None
            if 0 in ready:
                if not (request := os.read(0, _INT.size)):
                    return
                (unwanted,) = _INT.unpack(request)
            for worker in list(self._workers):
                finished = worker.pidfd in ready or worker.connection.fileno() in ready
                if finished or worker.pid == unwanted:
                    self._end(worker)
            if time.monotonic() > self._next_check:
                self._check_limits()
            if listener.fileno() in ready:
                self._start(listener.accept()[0])

    def _check_limits(self) -> None:
        self._next_check = time.monotonic() + _WATCH_MILLISECONDS / 1000
        inherited = psutil.Process().memory_info().rss
        taken = {}
        for worker in list(self._workers):
            process = psutil.Process(worker.pid)
            if process.num_threads() > self._limits.threads:
                self._end(worker)
            else:
                taken[worker] = max(process.memory_info().rss - inherited, 0)
        # Each has a limit of its own, but a query can run many at once.
        while sum(taken.values()) > 2 * self._limits.memory_mb * 2**20:
            greediest = max(taken, key=taken.__getitem__)
            self._end(greediest)
            del taken[greediest]

    def _start(self, connection: socket.socket) -> None:
        daemon = os.getpid()
        pid = os.fork()
        if pid == 0:
            _work(connection, daemon, self._limits, self._grants, self._worker_main)
        worker = _Worker(pid, os.pidfd_open(pid), connection)
        self._workers.append(worker)
        self._poll.register(worker.pidfd, select.POLLIN)
        self._poll.register(connection, select.POLLHUP)

    def _end(self, worker: _Worker) -> None:
        os.kill(worker.pid, signal.SIGKILL)
        os.waitpid(worker.pid, 0)
        self._workers.remove(worker)
        self._poll.unregister(worker.pidfd)
        self._poll.unregister(worker.connection)
        os.close(worker.pidfd)
        worker.connection.close()


def _work(
    connection: socket.socket, daemon: int, limits: Limits, grants: list[Grant], main: WorkerMain
) -> NoReturn:
    try:
        die_with_parent(daemon)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        signal.signal(signal.SIGXCPU, _stop_at_cpu_limit)
        confine(limits, grants, connection.fileno())
        connection.sendall(_INT.pack(os.getpid()))
        incoming = os.fdopen(connection.fileno(), "rb", closefd=False)
        outgoing = os.fdopen(connection.fileno(), "wb", closefd=False)
        with suppress(SystemExit):
            main(incoming, outgoing)
        outgoing.flush()
        # Leaving with input unread would reset the connection before the JVM has our last words.
        while connection.recv(2**16):
            pass
    finally:
        os._exit(0)


def _stop_at_cpu_limit(*_: object) -> None:
    raise CpuLimitExceeded


def main(limits: Limits, module: str) -> None:
    if module not in _WORKER_MODULES:
        sys.exit(f"{module} is not offered")
    for name in _PRELOADED:
        import_module(name)
    daemon = _Daemon(limits, import_module(module).main)
    gc.freeze()
    with socket.socket(socket.AF_UNIX) as listener:
        path = f"{os.environ['PYTHON_WORKER_FACTORY_SOCK_DIR']}/udf-{os.getpid()}".encode()
        listener.bind(path)
        listener.listen()
        os.write(1, _INT.pack(len(path)) + path)
        daemon.serve(listener)


if __name__ == "__main__":
    main(Limits.model_validate_json(sys.argv[1]), sys.argv[-1])
