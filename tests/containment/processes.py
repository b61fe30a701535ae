"""Tells the product's processes apart, among those that a test has started."""

import os
import re
import subprocess
from contextlib import contextmanager, suppress

import psutil

from app.bench.product import COMMAND

_MODULES = {
    "app.engine.main": ("engine", "engine"),
    "app.sandbox.inside.fork_server": ("fork server", "sandbox"),
    "app.engine.udf_daemon": ("udf daemon", "udf worker"),
    "py4j.GatewayServer": ("jvm", "jvm's helper"),
}


def role_of(process):
    with suppress(psutil.Error):
        command = process.cmdline()
        for module, (original, fork) in _MODULES.items():
            if module in command:
                return fork if process.parent().cmdline() == command else original
    return None


def find(role, processes):
    return [process for process in processes if role_of(process) == role]


def still_running(processes):
    psutil.wait_procs(processes, timeout=10)
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process.cmdline())
    return running


@contextmanager
def separate_engine(folder, **variables):
    """Yields its process, and the variables that lead to it."""
    variables["SPARK_FORGE_ENGINE_TOKEN_FILE"] = str(folder / "token")
    command = [*COMMAND, "engine", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = re.search(r"\S+:\d+", process.stdout.readline())[0]
            yield psutil.Process(process.pid), variables | {"SPARK_FORGE_ENGINE_ADDRESS": address}
        finally:
            process.terminate()
    assert process.returncode == 0
