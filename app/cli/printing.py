"""Reports in a terminal. A learner's text is never read as markup or as a control sequence."""

import json
import re
from pathlib import Path

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.feedback.problem import Problem
from app.grading.report import Counterexample, DiffCell, Report, TableDiff, TableView

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST_DETAIL = 300
_console = Console(highlight=False)


def print_json(file: Path, report: Report) -> None:
    typer.echo(json.dumps({"file": str(file), **report.model_dump(mode="json")}))


def print_report(file: Path, report: Report) -> None:
    position = 0
    for display in report.displays:
        _print_output(report.stdout[position : display.position])
        _print_table(display.table)
        position = max(position, display.position)
    _print_output(report.stdout[position:])
    typer.echo(_plain(report.stderr), nl=False, err=True)
    if report.result and report.result.columns:
        _print_table(report.result, "result")
    for step in report.steps:
        mark = "" if step.label is None else " ✓" if step.labelled_right else f" ✗ {step.reason}"
        # A server leaves the kind out until it may be told.
        kind = f"{step.kind or 'either'}{mark}" if step.accepted else ""
        _say(f"  line {step.line or '-':<4} {step.op:<24} {kind}".rstrip())
    for case in report.cases:
        _say(f"  {'✓' if case.passed else '✗'} {case.description} {case.message or ''}".rstrip())
        if case.diff:
            _print_diff(case.diff)
            continue
        for title, rows in (("missing rows", case.missing), ("extra rows", case.extra)):
            if rows:
                _print_table(rows, title)
    for required in report.requirements:
        _say(f"  {'✓' if required.met else '✗'} {required.description}")
        if required.message:
            _print_problem(Problem(line=required.line, message=required.message), "red")
    if report.counterexample:
        _print_counterexample(report.counterexample)
    for warning in report.warnings:
        _print_problem(warning, "yellow")
    if report.error:
        _print_problem(report.error, "red")
    score = f", score {report.score:.0%}" if report.cases else ""
    colour = "green" if report.verdict == "passed" else "red"
    _say(f"{file}: {report.verdict}{score} ({report.elapsed_ms} ms)", f"bold {colour}")


def _plain(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _say(text: str, style: str = "") -> None:
    _console.print(Text(_plain(text), style), soft_wrap=True)


def _print_output(text: str) -> None:
    if text:
        typer.echo(_plain(text), nl=not text.endswith("\n"))


def _print_problem(problem: Problem, colour: str) -> None:
    _say(f"line {problem.line}: {problem.message}" if problem.line else problem.message, colour)
    if problem.hint:
        _say(f"  {problem.hint}")
    if problem.detail and problem.detail != problem.message:
        _say(f"  {problem.detail.splitlines()[0][:_LONGEST_DETAIL]}", "dim")


def _print_counterexample(example: Counterexample) -> None:
    _say(f"Your answer is wrong on these rows, cut from: {example.description}", "bold")
    for each in example.inputs:
        _print_table(each.table, each.name)
    _print_table(example.expected, "expected")
    if example.actual:
        _print_table(example.actual, "yours")
    if example.message:
        _say(f"  {example.message}")
    if example.diff and example.diff.pattern:
        _say(f"  {example.diff.pattern}", "bold")
    if example.error:
        _print_problem(example.error, "red")


def _print_diff(diff: TableDiff) -> None:
    table = Table("", box=box.SIMPLE_HEAD)
    for column in diff.columns:
        table.add_column(Text(_plain(column.name)))
    for row in diff.rows:
        labels = ("expected", "yours") if row.status == "changed" else (row.status, row.status)
        sides = zip(labels, (row.expected, row.actual), ("green", "red"), strict=True)
        for label, cells, colour in sides:
            if cells is not None:
                table.add_row(Text(label, colour), *(_diff_cell(cell, colour) for cell in cells))
    _console.print(table)
    if unlisted := diff.changed + diff.missing + diff.extra - len(diff.rows):
        _say(f"  and {unlisted:,} more")
    if diff.pattern:
        _say(f"  {diff.pattern}", "bold")


def _diff_cell(cell: DiffCell, colour: str) -> Text:
    text = "NULL" if cell.text is None else _plain(cell.text)
    # The star keeps the mark where there is no colour.
    return Text(f"{text} *", f"bold {colour}") if cell.differs else Text(text)


def _print_table(view: TableView, title: str = "") -> None:
    if view.total_rows != len(view.rows):
        title = f"{title} (first {len(view.rows)} rows)".strip()
    table = Table(
        title=Text(_plain(title)), min_width=len(title), title_justify="left", box=box.SIMPLE_HEAD
    )
    for column in view.columns:
        table.add_column(Text(_plain(column.name)))
    for row in view.rows:
        table.add_row(
            *(Text("NULL", "dim") if cell is None else Text(_plain(cell)) for cell in row)
        )
    _console.print(table)
