"""Starts a school's services as separate processes on this machine, from their commands."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import psutil

from app.bench.ports import free_port
from app.limits import PlatformFault

DATABASE_COMMAND = "start-postgres"
_PATIENCE_SECONDS = 240


@dataclass(frozen=True, slots=True)
class Service:
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    health_check: Sequence[str] = ()  # a command that succeeds once the service is up


class Layout:
    """`folder` takes the place of the volumes, and holds each service's output."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._services: dict[str, Service] = {}
        self._processes: dict[str, psutil.Popen] = {}
        script = folder / DATABASE_COMMAND
        script.write_bytes(files("app.db").joinpath("start-postgres.sh").read_bytes())
        script.chmod(0o755)
        path = (str(folder), str(Path(sys.executable).parent), os.environ["PATH"])
        inherited = {k: v for k, v in os.environ.items() if "SPARK_FORGE_" not in k}
        self._environment = inherited | {"PATH": ":".join(path), "PYTHONUNBUFFERED": "1"}

    def volume(self, name: str) -> Path:
        path = self.folder / name
        path.mkdir(exist_ok=True)
        path.chmod(0o777)  # the database may run as another user; `folder` keeps the rest out
        return path

    def start(self, name: str, service: Service | None = None) -> None:
        """Without a service, starts again what had this name."""
        service = self._services[name] = service or self._services[name]
        user = _database_user() if service.command[0] == DATABASE_COMMAND else None
        if user:
            shutil.chown(self.folder, user)
        with (self.folder / f"{name}.log").open("ab") as log:
            self._processes[name] = psutil.Popen(
                service.command,
                env={**self._environment, **service.environment},
                cwd=self.folder,
                user=user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def healthy(self, name: str) -> bool:
        service = self._services[name]
        environment = {**self._environment, **service.environment}
        check = subprocess.run(service.health_check, env=environment, capture_output=True)
        return check.returncode == 0

    def wait_for(self, name: str, condition: Callable[[], bool] | None = None) -> None:
        """Until the condition holds or, without one, until the service is healthy."""
        deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.1
        while not (condition() if condition else self.healthy(name)):
            if self._processes[name].poll() is not None or time.monotonic() > deadline:
                raise PlatformFault(f"`{name}` did not start:\n{self.output(name)}")
            time.sleep(pause := min(pause * 1.5, 1))

    def output(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def processes(self, name: str) -> list[psutil.Process]:
        root = self._processes[name]
        return [root, *root.children(recursive=True)] if root.poll() is None else []

    def kill(self, name: str) -> None:
        """All its processes at once and without warning, as when a container dies."""
        doomed = self.processes(name)
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._processes[name].wait()
        psutil.wait_procs(doomed, timeout=2)

    def stop(self, name: str) -> int | None:
        """Asks first. Gives the exit status."""
        process = self._processes[name]
        if process.poll() is None:
            # SIGTERM would make PostgreSQL wait for its clients.
            is_database = self._services[name].command[0] == DATABASE_COMMAND
            process.send_signal(signal.SIGINT if is_database else signal.SIGTERM)
            with suppress(psutil.TimeoutExpired):
                process.wait(30)
            self.kill(name)
        status: int | None = process.returncode
        return status

    def close(self) -> None:
        for name in reversed(self._processes):
            self.stop(name)


@contextmanager
def open_layout() -> Iterator[Layout]:
    with tempfile.TemporaryDirectory(prefix="spark-forge-layout-") as folder:
        layout = Layout(Path(folder))
        try:
            yield layout
        finally:
            layout.close()


def start_database(layout: Layout, *options: str) -> dict[str, str]:
    """Starts PostgreSQL as `db`, and gives the variables that lead to it."""
    port, password = str(free_port()), str(layout.volume("db-password") / "password")
    database = Service(
        [DATABASE_COMMAND, "-h", "127.0.0.1", "-p", port, *options],
        {"PGDATA": str(layout.volume("db") / "data"), "PASSWORD_FILE": password},
        ["pg_isready", "-h", "127.0.0.1", "-p", port],
    )
    layout.start("db", database)
    layout.wait_for("db")
    return {
        "SPARK_FORGE_DATABASE_URL": f"postgresql://forge@127.0.0.1:{port}/forge",
        "SPARK_FORGE_DATABASE_PASSWORD_FILE": password,
    }


def postgres_is_installed() -> bool:
    servers = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return bool(shutil.which("pg_isready") and (shutil.which("initdb") or any(servers)))


def _database_user() -> str | None:
    """PostgreSQL refuses to run as root."""
    return "postgres" if os.geteuid() == 0 else None
