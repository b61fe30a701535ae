"""`spark-forge engine`: Spark as a service of its own."""

import fcntl
import secrets
import socket
import threading
from pathlib import Path
from typing import Annotated

import typer

from app.cli.startup import fail, read_settings


def engine(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 15002,
    host: Annotated[str, typer.Option(help="Address to bind. Keep it private.")] = "127.0.0.1",
) -> None:
    """Run Spark on its own, for a `serve` that has SPARK_FORGE_ENGINE_ADDRESS."""
    from app.confinement import ConfinementUnavailable, require_confinement
    from app.engine.endpoint import token_file

    settings = read_settings()
    try:
        require_confinement()
        token = _token(token_file(settings))
        listener = socket.create_server((host, port), backlog=1024)
    except (ConfinementUnavailable, OSError) as error:
        fail(f"The engine cannot start: {error}")

    from app.engine.main import run_engine

    typer.echo(f"The engine is at {host}:{listener.getsockname()[1]}")
    typer.echo(f"Its token is in {token_file(settings)}")
    run_engine(listener, token, settings, threading.Event().wait)


def _token(path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    with path.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # engines that start together must agree on one
        if not path.read_text().strip():
            path.write_text(secrets.token_hex(32))
        return path.read_text(encoding="utf-8-sig").strip()
