"""`spark-forge roster import`: enrol the learners that a file lists."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from app.cli.startup import fail, open_data, read_settings

if TYPE_CHECKING:
    from app.lms.files.mapping import Choices
    from app.lms.files.roster import Roster
    from app.lms.files.table import Table

roster = typer.Typer(help="Bring in a class list.", no_args_is_help=True)


@roster.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="As the platform or the spreadsheet saved it.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing.")] = False,
    class_id: Annotated[
        int | None, typer.Option("--class", help="The number in the class's address.")
    ] = None,
    data_dir: Annotated[Path | None, typer.Option(help="As for `serve`.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(help="Overrule a column, by heading or number: email=3, 'name=Who', role=."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Which sheet of a workbook.")] = None,
) -> None:
    """Enrol the learners in a file. Exits with 1 if the file cannot be used."""
    if class_id is None and not dry_run:
        fail("Name a class with --class, or only read the file with --dry-run.", 2)

    from app.lms.files.roster import read_roster
    from app.lms.files.sheets import MOST_FILE_MB, UnusableFile
    from app.lms.files.table import read_table

    try:
        with file.open("rb") as opened:
            table = read_table(opened.read(MOST_FILE_MB * 2**20 + 1), sheet)
        found = read_roster(table, _choices(table, column or []))
    except UnusableFile as error:
        _refuse([str(error)], as_json)
    except OSError as error:
        _refuse([f"{file} cannot be read: {error.strerror}."], as_json)
    if found.doubts:
        _refuse([*found.doubts, *found.warnings], as_json)
    report = _report(found)
    if class_id is not None:
        report |= _into_class(found, class_id, data_dir, dry_run=dry_run)
    typer.echo(json.dumps(report) if as_json else _as_text(report))


def _into_class(
    found: "Roster", class_id: int, data_dir: Path | None, *, dry_run: bool
) -> dict[str, Any]:
    from sqlalchemy import select

    from app.accounts.refusals import Refused
    from app.classes.members import find_member
    from app.db.tables import User
    from app.lms.importing import import_roster, plan_import

    settings = read_settings(data_dir=data_dir)
    with ExitStack() as stack, open_data(settings, stack).begin() as session:
        # Whoever can open the database is its owner, even before there is such an account.
        owner = session.scalar(select(User).filter_by(role="owner")) or User(role="owner")
        try:
            member = find_member(session, owner, class_id)
        except Refused as refusal:
            fail(str(refusal))
        plan = (
            plan_import(session, class_id, found)
            if dry_run
            else import_roster(session, member, found)
        )
    return {
        "applied": not dry_run,
        "added": [person.name for person in plan.added],
        "changed": [{"name": each.after.name, "changes": each.changes} for each in plan.changed],
        "unchanged": plan.unchanged,
        "skipped": [asdict(skipped) for skipped in plan.skipped],
    }


def _choices(table: "Table", options: list[str]) -> "Choices":
    from app.lms.files.headings import FIELD_LABELS, Field, key
    from app.lms.files.sheets import UnusableFile

    places = {key(heading): place for place, heading in enumerate(table.header)}
    chosen: dict[Field, int | None] = {}
    for name, _, heading in (option.partition("=") for option in options):
        field = next((each for each in FIELD_LABELS if each == name), None)
        if field is None:
            raise UnusableFile(f"--column takes {', '.join(FIELD_LABELS)}, and not “{name}”.")
        if heading and not heading.isdecimal() and key(heading) not in places:
            raise UnusableFile(f"No column has the heading “{heading}”.")
        place = int(heading) - 1 if heading.isdecimal() else places.get(key(heading))
        chosen[field] = place if heading else None
    return chosen


def _refuse(problems: list[str], as_json: bool) -> NoReturn:
    if as_json:
        typer.echo(json.dumps({"learners": [], "problems": problems}))
    else:
        typer.echo("\n".join(problems), err=True)
        if any("Choose" in problem for problem in problems):
            typer.echo("See --column and --sheet in --help.", err=True)
    raise typer.Exit(1)


def _report(found: "Roster") -> dict[str, Any]:
    people = (listed.person for listed in found.learners)
    return {
        "learners": [
            {"name": x.label, "email": x.email, "student_id": x.student_id} for x in people
        ],
        "problems": found.warnings,
        "notes": found.notes,
        "skipped": [asdict(skipped) for skipped in found.skipped],
        "columns": {field: found.table.title(place) for field, place in found.places.items()},
    }


def _as_text(report: dict[str, Any]) -> str:
    learners = report["learners"]
    widths = {x: max(len(each[x] or "-") for each in learners) for x in learners[0]}
    lines = ["  ".join((each[x] or "-").ljust(widths[x]) for x in each) for each in learners]
    lines += (f"Skipped line {x['line']}, {x['reason']}: {x['text']}" for x in report["skipped"])
    lines += report["problems"] + report["notes"]
    lines.append(f"Learners in the file: {len(learners)}.")
    if "applied" in report:
        lines += (f"{x['name']}: {', '.join(x['changes'])}" for x in report["changed"])
        counts = f"{len(report['added'])} added, {len(report['changed'])} changed"
        lines.append(f"Imported: {counts}." if report["applied"] else f"Would be: {counts}.")
    return "\n".join(map(str.rstrip, lines))
