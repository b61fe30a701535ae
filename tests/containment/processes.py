"""Tells the product's processes apart, among those that a test has started."""

from contextlib import suppress

import psutil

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
