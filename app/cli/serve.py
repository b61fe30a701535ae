"""`spark-forge serve`: the web app, with Spark behind it."""

import errno
import gc
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from app.cli.startup import fail, open_data, read_settings

if TYPE_CHECKING:
    from app.settings import Settings
    from app.web.services import Services


def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default 8000; 0 picks a free port.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="Address to bind. Default 127.0.0.1.")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where the database is kept.")] = None,
    course: Annotated[
        Path | None, typer.Option(help="A course folder, whose edits are picked up.")
    ] = None,
) -> None:
    """Serve the course in the browser."""
    settings = read_settings(port=port, host=host, data_dir=data_dir, course_dir=course)

    # Both signals unwind the stack, which stops Spark and the workers.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _stop)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        services = _start(settings, stack)

        from app.web.server import Server

        server = Server(services)
        gc.freeze()  # or each full collection walks the whole course, while every request waits
        sys.setswitchinterval(0.001)  # a page gets its turn sooner beside a busy thread
        _announce(services, listener)
        server.run([listener])


def _stop(_signal: int, _frame: object) -> NoReturn:
    # An impatient second Ctrl-C must not cut the clean-up short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _listen(settings: "Settings") -> socket.socket:
    from app.web.listener import listen

    try:
        return listen(settings.host, settings.port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fail(f"Port {settings.port} is already in use. Choose another with --port.")
        fail(f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}")


def _start(settings: "Settings", stack: ExitStack) -> "Services":
    from app.engine.endpoint import open_endpoint

    # Spark takes longest, so it starts ahead of even the imports.
    engine = stack.enter_context(open_endpoint(settings))

    from app.authoring.live import open_live_course
    from app.confinement import ConfinementUnavailable
    from app.content.problems import CourseError
    from app.grading.grader import open_grader
    from app.logs import start_logging
    from app.web.application import STATIC_DIR, open_services

    if not (STATIC_DIR / "app.js").is_file():
        fail("The front end has not been built. Run `make setup`.")
    start_logging(settings)
    database = open_data(settings, stack)
    try:
        live = stack.enter_context(open_live_course(settings, database))
    except CourseError as error:
        fail(str(error))
    course = live.courses.live()
    try:
        # Beside workers, this grader only checks authors' drafts.
        alone = settings.database_url is None
        grader = stack.enter_context(open_grader(settings, course, warm_up=alone, engine=engine))
    except ConfinementUnavailable as error:
        fail(str(error))
    return stack.enter_context(open_services(settings, course, grader, database, live))


def _announce(services: "Services", listener: socket.socket) -> None:
    from app.accounts.access import guests_may_practise, public_address
    from app.web.listener import address_of, is_loopback

    address = address_of(listener)
    typer.echo(f"Spark Forge is at {address}")
    # Output that is not a terminal is kept as a log, where the link would be a spare key.
    if sys.stdout.isatty() or not services.owner_link.has_password():
        link = f"{address}/sign-in/{services.owner_link.secret}"
        typer.echo(f"Owner's sign-in link (works once): {link}")
        if public := public_address(services.settings):
            typer.echo(f"From another machine, begin that link with {public} instead.")
    else:
        typer.echo("If the owner's password is lost, run `spark-forge owner-link`.")
    if guests_may_practise(services.settings) and not is_loopback(listener):
        typer.echo(
            "Whoever can reach this port can run code as a guest. Publish it on loopback only, "
            "or set SPARK_FORGE_ALLOWED_HOSTS to require an account."
        )
    typer.echo("Lessons can be read while Spark warms up. Press Ctrl-C to stop.")
