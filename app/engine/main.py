"""The engine's process: run by `spark-forge engine`, or as the child of another command."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable

from app.connect.protos import allow_deep_plans_in_threads
from app.engine.server import Server
from app.engine.supervisor import Supervisor
from app.settings import Settings


def run_engine(
    listener: socket.socket, token: str, settings: Settings, wait: Callable[[], object]
) -> None:
    """Serves until `wait` returns, or until Ctrl-C or SIGTERM."""
    allow_deep_plans_in_threads()
    # It logs a traceback for each object that it releases after a JVM has gone.
    logging.getLogger("py4j").disabled = logging.getLogger("py4j.java_gateway").disabled = True
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    supervisor = Supervisor(settings)
    try:
        threading.Thread(
            target=Server(supervisor, token).serve, args=(listener,), daemon=True
        ).start()
        wait()
    except KeyboardInterrupt:
        pass
    finally:
        supervisor.stop()


if __name__ == "__main__":
    # The parent's end of standard input closes however the parent ends.
    _token, _settings = (
        sys.stdin.readline().strip(),
        Settings.model_validate_json(sys.stdin.readline()),
    )
    run_engine(socket.socket(fileno=int(sys.argv[1])), _token, _settings, sys.stdin.read)
    os._exit(0)
