"""The engine's process: run by `spark-forge engine`, or as the child of another command."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from app.connect.protos import allow_deep_plans_in_threads
from app.engine.server import Server
from app.engine.supervisor import Supervisor
from app.logs import start_logging
from app.settings import Settings


class _Terminated(BaseException):
    pass


def run_engine(
    listener: socket.socket, token: str, settings: Settings, wait: Callable[[], object]
) -> None:
    """Serves until `wait` returns, or until Ctrl-C or SIGTERM."""
    start_logging(settings)
    allow_deep_plans_in_threads()
    # It logs a traceback for each object that it releases after a JVM has gone.
    logging.getLogger("py4j").disabled = logging.getLogger("py4j.java_gateway").disabled = True
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)
    signal.signal(signal.SIGTERM, _terminate)
    supervisor = Supervisor(settings)
    try:
        server = Server(supervisor, token)
        try:
            threading.Thread(target=server.serve, args=(listener,), daemon=True).start()
            wait()
        except _Terminated:
            server.drain(listener, settings.shutdown_seconds)
    except KeyboardInterrupt:
        pass
    finally:
        supervisor.stop()


def _terminate(_signal: int, _frame: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Terminated


if __name__ == "__main__":
    # The parent's end of standard input closes however the parent ends.
    _token, _settings = (
        sys.stdin.readline().strip(),
        Settings.model_validate_json(sys.stdin.readline()),
    )
    run_engine(socket.socket(fileno=int(sys.argv[1])), _token, _settings, sys.stdin.read)
    os._exit(0)
