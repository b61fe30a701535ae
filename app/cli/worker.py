"""`spark-forge worker`: does the jobs of web processes that keep their data in PostgreSQL."""

import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.startup import fail, open_data, read_settings

if TYPE_CHECKING:
    from app.courses.current import Courses
    from app.jobs.shared.worker import Worker
    from app.jobs.workshop import Workshop
    from app.settings import Settings


def worker(
    heartbeat_file: Annotated[
        Path | None, typer.Option(help="Touched for as long as jobs are taken, for a health check.")
    ] = None,
) -> None:
    """Run and grade learners' code for `serve`. Both need SPARK_FORGE_DATABASE_URL."""
    import uvloop

    settings = read_settings()
    if settings.database_url is None:
        fail("A worker needs SPARK_FORGE_DATABASE_URL. On SQLite, `serve` does its own jobs.", 2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if heartbeat_file:
            heartbeat_file.unlink(missing_ok=True)
        beat = heartbeat_file.touch if heartbeat_file else lambda: None
        uvloop.run(_until_stopped(_start(settings, stack, beat)))


def _start(settings: "Settings", stack: ExitStack, beat: Callable[[], None]) -> "Worker":
    from app.confinement import ConfinementUnavailable
    from app.content.problems import CourseError
    from app.courses.current import open_courses
    from app.db.database import shared_url
    from app.grading.grader import open_grader
    from app.jobs.shared.worker import Worker
    from app.jobs.workshop import Workshop
    from app.limits import PlatformFault
    from app.lms.lti.delivery import deliver_due
    from app.logs import start_logging
    from app.operations.reporting import reporting

    start_logging(settings)
    database = open_data(settings, stack)
    url = shared_url(database)
    assert url is not None
    courses = stack.enter_context(open_courses(database, settings.data_dir))
    try:
        course = courses.live()
        grader = stack.enter_context(open_grader(settings, course, warm_up=True))
        grader.wait_ready()
    except (ConfinementUnavailable, CourseError, PlatformFault) as error:
        fail(str(error))
    stack.enter_context(reporting(database, grader.runner.endpoint))
    workshops = _following(courses, Workshop(database, course, grader, grader))
    return Worker(settings, url, workshops, partial(deliver_due, database), beat)


def _following(courses: "Courses", first: "Workshop") -> "Callable[[bool], Workshop]":
    """Each job gets the course, or the draft, as it is when the job begins."""
    latest = {False: first, True: first}

    def workshop(on_draft: bool) -> "Workshop":
        course = courses.on_trial() if on_draft else courses.live()
        known = latest[on_draft]
        if known.course is not course:
            known = latest[on_draft] = first.for_course(course, on_draft=on_draft)
        return known

    return workshop


async def _until_stopped(worker: "Worker") -> None:
    import asyncio

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    typer.echo("The worker is ready for jobs.")
    await worker.run(stop)
