"""`spark-forge new`: a working start for an author."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.startup import fail

if TYPE_CHECKING:
    from app.authoring.cases import Files

new = typer.Typer(help="Start a course, a lesson or an exercise.", no_args_is_help=True)

Course = Annotated[Path, typer.Option(help="The course folder. By default, this one.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="Such as late-orders.")]
AsInRows = Annotated[
    str | None, typer.Option(help="As in a dataset's `rows`.", rich_help_panel="Reading the data")
]


@new.command()
def course(folder: Annotated[Path, typer.Argument(help="Made if it does not exist.")]) -> None:
    """Start a course, with one lesson and one exercise."""
    from app.authoring import starts

    title = folder.resolve().name.replace("-", " ").replace("_", " ").capitalize()
    with _refusals():
        _write(folder, starts.course_files(title))
    typer.echo(f"To see it, run: spark-forge serve --course {quote(str(folder))}")


@new.command()
def lesson(lesson_id: Id, course: Course = Path()) -> None:
    """Add a lesson after the last one."""
    from app.authoring import starts

    with _refusals():
        _write(_existing(course), starts.lesson_files(lesson_id, course.glob("lessons/*")))


@new.command()
def exercise(
    exercise_id: Id,
    course: Course = Path(),
    kind: Annotated[
        Literal["write", "fix", "cheaper", "classify"],
        typer.Option(help="What the learner does with a pipeline."),
    ] = "write",
    data: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A file to cut the cases from."),
    ] = None,
    table: Annotated[str | None, typer.Option(help="By default, the data file's name.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", help="Overrule a proposed type: zip=string.")
    ] = None,
    null_values: Annotated[
        list[str] | None,
        typer.Option(help="A word for null, or '' for none.", rich_help_panel="Reading the data"),
    ] = None,
    sheet: AsInRows = None,
    encoding: AsInRows = None,
    decimal_mark: AsInRows = None,
    date_format: AsInRows = None,
    timestamp_format: AsInRows = None,
    spaces: AsInRows = None,
) -> None:
    """Add an exercise, on your own data if you give some."""
    from app.authoring import starts
    from app.authoring.inference import infer, reading_options

    _existing(course)
    reading = {
        "null_values": null_values,
        "sheet": sheet,
        "encoding": encoding,
        "decimal_mark": decimal_mark,
        "date_format": date_format,
        "timestamp_format": timestamp_format,
        "spaces": spaces,
    }
    if data is None and (types or any(reading.values())):
        fail("Those options say how to read a file. Name it with --data.", 2)
    if any("=" not in each for each in types or ()):
        fail("Give --type a column and its type, such as --type zip=string.", 2)
    with _refusals():
        inferred = None
        if data is not None:
            overruled = dict(each.split("=", 1) for each in types or ())
            inferred = infer(data, reading_options(**reading), overruled)
            for column in inferred.columns:
                typer.echo(f"{column.name}: {column.type}")
        name = table or (starts.table_name(data.name) if data else "sales")
        _write(course, starts.exercise_files(exercise_id, kind, name, inferred))
    typer.echo(f"Make it yours, then run: spark-forge check {quote(str(course))}")


@new.command()
def schemas(course: Course = Path()) -> None:
    """Write the JSON Schemas that editors use, in place of any older ones."""
    from app.authoring.json_schemas import schema_files

    files: Files = {**schema_files()}
    with _refusals():
        for name in files:
            (_existing(course) / name).unlink(missing_ok=True)
        _write(course, files)


def _existing(folder: Path) -> Path:
    if not (folder / "course.toml").is_file():
        fail(f"{folder.resolve()} has no course.toml. Name your course with --course.", 2)
    return folder


def _write(root: Path, files: "Files") -> None:
    from app.authoring.starts import write_new

    write_new(root, files)
    for name in sorted(files):
        typer.echo(f"Wrote {root / name}")


@contextmanager
def _refusals() -> Iterator[None]:
    from app.authoring.refusal import NotPossible
    from app.content.problems import CourseError

    try:
        yield
    except CourseError as error:
        advice = "Give a setting as an option, such as --date-format, and a type with --type."
        fail("\n".join([*map(str, error.problems), advice]))
    except (NotPossible, OSError) as error:
        fail(str(error))
