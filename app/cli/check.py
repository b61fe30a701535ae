"""`spark-forge check`: proves a course."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.startup import read_settings, started_grader

if TYPE_CHECKING:
    from app.authoring.check.findings import Findings


def check(
    course_dir: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            file_okay=False,
            help="A course folder. By default this one, if it is one, or else the built-in course.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(help="A lesson's or exercise's id, or reference[/ID]. May be repeated."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Rewrite output and kinds with what Spark gives.")
    ] = False,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="Also find changes to solutions that no case catches.")
    ] = False,
) -> None:
    """Prove a course on real Spark. Exits with 0 only if it has no problems."""
    from rich.console import Console
    from rich.progress import Progress

    from app.authoring.check.course import prove, select
    from app.authoring.check.findings import Findings
    from app.authoring.check.outputs import update_outputs
    from app.content.loader import CourseLoader
    from app.resources import BUNDLE_ROOT

    settings = read_settings(course_dir=course_dir)
    default = Path() if Path("course.toml").is_file() else BUNDLE_ROOT
    loader = CourseLoader(settings.course_dir or default)
    reading = loader.read()
    selection = select(reading, only or ())
    found = Findings(problems=list(selection.problems))
    if found.ok and selection.parts:
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Checking", total=None)
            with started_grader(settings, reading.course) as grader:
                found = prove(
                    grader,
                    reading.course,
                    loader.root,
                    selection.parts,
                    mutants=mutants,
                    progress=lambda done, total: bar.update(task, completed=done, total=total),
                )
    if update:
        update_outputs(loader.root, found)
    typer.echo(json.dumps(found.as_json()) if as_json else _as_text(found))
    raise typer.Exit(0 if found.ok else 1)


def _as_text(found: "Findings") -> str:
    lines = [f"{name}: a Submit takes {ms:,} ms" for name, ms in sorted(found.submit_ms.items())]
    lines += (f"{note.file}:{note.line}: Note: {note.message}" for note in sorted(found.notes))
    lines += map(str, sorted(found.problems))
    counts = {
        "lesson": found.lessons,
        "exercise": found.exercises,
        "reference page": found.entries,
        "mutant": found.mutants,
    }
    checked = ", ".join(_counted(count, noun) for noun, count in counts.items() if count)
    verdict = "No problems." if found.ok else f"{_counted(len(found.problems), 'problem')}."
    return "\n".join([*lines, f"Checked {checked}. {verdict}" if checked else verdict])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
