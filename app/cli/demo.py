"""`spark-forge demo`: a sample class to look around in."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from app.cli.startup import fail, open_data, read_settings, started_grader


def demo(
    data_dir: Annotated[Path | None, typer.Option(help="Where the database is kept.")] = None,
    learners: Annotated[int, typer.Option(min=3, max=99, help="How many to invent.")] = 12,
) -> None:
    """Fill a sample class with invented learners, whose answers are really graded."""
    from app.authoring.live import open_live_course
    from app.content.problems import CourseError
    from app.demo import fill_sample_class

    settings = read_settings(data_dir=data_dir)
    with ExitStack() as stack:
        database = open_data(settings, stack)
        try:
            course = stack.enter_context(open_live_course(settings, database)).courses.live()
        except CourseError as error:
            fail(str(error))
        typer.echo("Starting Spark")
        grader = stack.enter_context(started_grader(settings, course))
        fill_sample_class(database, course, grader, learners, typer.echo)
    option = f" --data-dir {shlex.quote(str(data_dir))}" if data_dir else ""
    typer.echo(f"The sample class is ready. Run `spark-forge serve{option}`,")
    typer.echo("and open the owner's link that it prints. The class's Settings can delete it.")
