"""`spark-forge run` and `spark-forge grade`."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.startup import fail, read_course, read_settings, started_grader

if TYPE_CHECKING:
    from app.content.models import Kind
    from app.grading.program import Program
    from app.grading.report import Report

Files = Annotated[
    list[Path], typer.Argument(exists=True, dir_okay=False, help="Scripts, as .py or .sql files.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")]
CourseDir = Annotated[Path | None, typer.Option(help="A course folder, in place of the built-in.")]


def run(files: Files, as_json: AsJson = False, course: CourseDir = None) -> None:
    """Run scripts in the sandbox, with the course's tables, as the playground does."""
    settings = read_settings(course_dir=course)
    with started_grader(settings, read_course(settings, only=[])) as grader:
        _report_each(files, grader.run, as_json)


def grade(
    exercise: Annotated[str, typer.Argument(help="The exercise's id.")],
    files: Files,
    labels: Annotated[
        str, typer.Option(help="One for each step, in order: narrow,narrow,wide.")
    ] = "",
    course: CourseDir = None,
    as_json: AsJson = False,
) -> None:
    """Grade answers to an exercise. Exits with 0 only if all of them pass."""
    given = parse_labels(labels)
    settings = read_settings(course_dir=course)
    loaded = read_course(settings, only=[exercise])
    chosen = loaded.exercises.get(exercise)
    if chosen is None:
        ids = read_course(settings).exercises
        close = get_close_matches(exercise, ids)
        known = ", ".join(close or ids)
        offer = f"Did you mean {known}?" if close else f"There are: {known}"
        fail(f"There is no exercise {exercise!r}. {offer}", 2)
    with started_grader(settings, loaded) as grader:
        grader.prepare(chosen)
        _report_each(files, lambda program: grader.grade(chosen, program, given), as_json)


def parse_labels(text: str) -> list["Kind"]:
    kinds: dict[str, Kind] = {"narrow": "narrow", "wide": "wide"}
    words = text.lower().replace(",", " ").replace(";", " ").split()
    for word in words:
        if word not in kinds:
            fail(f"A label is `narrow` or `wide`, not {word!r}.", 2)
    return [kinds[word] for word in words]


def read_program(file: Path) -> "Program":
    from app.grading.program import Program

    source = file.read_text(encoding="utf-8-sig")
    return Program(source, "sql" if file.suffix.lower() == ".sql" else "python")


def _report_each(files: list[Path], judge: Callable[["Program"], "Report"], as_json: bool) -> None:
    from app.cli.printing import print_json, print_report
    from app.feedback.problem import Problem
    from app.grading.report import Report

    all_passed = True
    for file in files:
        try:
            program = read_program(file)
        except UnicodeDecodeError:
            problem = Problem(message="The file is not UTF-8 text.", hint="Save it as UTF-8.")
            report = Report(verdict="error", error=problem)
        else:
            report = judge(program)
        (print_json if as_json else print_report)(file, report)
        all_passed &= report.verdict == "passed"
    raise typer.Exit(0 if all_passed else 1)
