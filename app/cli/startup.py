"""What several commands do first. Each failure ends the command with one clear message."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from app.content.models import Course
    from app.db.database import Database
    from app.grading.grader import Grader
    from app.settings import Settings


def fail(message: str, code: int = 1) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(code)


def read_settings(**options: object) -> "Settings":
    """Options that were given take the place of `SPARK_FORGE_*` variables."""
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    from app.settings import Settings

    try:
        settings = Settings()
    except SettingsError as error:
        fail(f"A SPARK_FORGE_ variable is not valid: {error}", 2)
    except ValidationError as error:
        names = (
            "__".join(map(str, each["loc"])).upper() + f": {each['msg']}" for each in error.errors()
        )
        fail("\n".join(f"SPARK_FORGE_{name}" for name in names), 2)
    return settings.model_copy(update={k: v for k, v in options.items() if v is not None})


def read_course(settings: "Settings", only: list[str] | None = None) -> "Course":
    from app.content.loader import load_course
    from app.content.problems import CourseError
    from app.resources import BUNDLE_ROOT

    try:
        return load_course(settings.course_dir or BUNDLE_ROOT, only)
    except CourseError as error:
        fail(str(error))


def open_data(settings: "Settings", stack: ExitStack) -> "Database":
    from sqlalchemy.exc import DatabaseError

    from app.db.database import StorageError, database_url, open_database

    try:
        url = database_url(settings)
    except (OSError, ValueError) as error:
        fail(f"Cannot use the database: {error}", 2)
    try:
        return stack.enter_context(open_database(settings.data_dir, url))
    except (OSError, StorageError, DatabaseError) as error:
        place = url.set(drivername="postgresql", query={}) if url else settings.data_dir
        fail(f"Cannot keep data in {place}: {getattr(error, 'orig', error)}")


@contextmanager
def started_grader(settings: "Settings", course: "Course") -> Iterator["Grader"]:
    from app.confinement import ConfinementUnavailable
    from app.grading.grader import open_grader
    from app.limits import PlatformFault

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with open_grader(
            settings.model_copy(update={"engine_quick_start": True}), course
        ) as grader:
            grader.wait_ready()
            yield grader
    except (ConfinementUnavailable, PlatformFault) as error:
        fail(str(error))
