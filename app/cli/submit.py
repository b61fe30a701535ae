"""`spark-forge submit`: hand in a file from your own editor."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from uuid import uuid4

import typer

from app.cli.scripts import AsJson, parse_labels, read_program
from app.cli.startup import fail

if TYPE_CHECKING:
    import httpx

    from app.classes.disclosure import ShownReport

_RETRY_SECONDS = (0, 1, 3)


def submit(
    exercise: Annotated[str, typer.Argument(help="The exercise's id.")],
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A .py or .sql file.")],
    token: Annotated[
        str,
        typer.Option(envvar="SPARK_FORGE_TOKEN", help="A personal token, from your account page."),
    ],
    server: Annotated[
        str, typer.Option(envvar="SPARK_FORGE_SERVER", help="The address of the site.")
    ] = "http://127.0.0.1:8000",
    labels: Annotated[
        str, typer.Option(help="One for each step, in order. Without them, you are asked.")
    ] = "",
    assignment: Annotated[
        int | None, typer.Option(help="Its number, if several open assignments hold the exercise.")
    ] = None,
    practice: Annotated[bool, typer.Option("--practice", help="Not for an assignment.")] = False,
    as_json: AsJson = False,
) -> None:
    """Submit an answer to your class's server. Exits with 0 only if it passes."""
    import httpx

    from app.cli.printing import print_json, print_report

    try:
        program = read_program(file)
    except UnicodeDecodeError:
        fail(f"{file} is not UTF-8 text. Save it as UTF-8.", 2)
    if not (token := token.strip()).isascii() or not token.isprintable() or not token:
        fail("That is not a personal token. Make one on your account page.", 2)
    body = {"source": program.source, "language": program.language, "labels": parse_labels(labels)}
    with httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60) as client:
        api = f"{server.rstrip('/')}/api"
        place = f"exercises/{exercise}" if practice else _item(client, api, exercise, assignment)
        report = _grade(client, api, place, body)
        if report.steps_changed and sys.stdin.isatty() and not as_json:
            report = _grade(client, api, place, body | {"labels": _ask_for_labels(file, report)})
    (print_json if as_json else print_report)(file, report)
    if report.steps_changed:
        fail(f"Give {len(report.steps)} labels with --labels, in this order. No attempt was used.")
    if report.note and not as_json:
        typer.echo(report.note)
    raise typer.Exit(0 if report.verdict == "passed" else 1)


def _item(client: "httpx.Client", api: str, exercise: str, chosen: int | None) -> str:
    holding = [
        (each, item)
        for each in _ask(client, "GET", f"{api}/assignments")
        for item in each["items"]
        if item["key"] == exercise and chosen in (None, each["id"])
    ]
    # If all have closed, the server says when.
    holding = [pair for pair in holding if pair[0]["phase"] != "closed"] or holding[-1:]
    if not holding:
        fail(f"No open assignment of yours holds {exercise!r}. To practise, add --practice.", 2)
    if len(holding) > 1:
        choices = ", ".join(f"{each['id']} ({each['title']})" for each, _ in holding)
        fail(f"Several assignments hold it. Choose one with --assignment: {choices}", 2)
    assignment, item = holding[0]
    typer.echo(f"Submitting to {assignment['title']}.", err=True)
    return f"classes/{assignment['class_id']}/items/{item['id']}"


def _grade(client: "httpx.Client", api: str, place: str, body: dict[str, Any]) -> "ShownReport":
    from app.classes.disclosure import ShownReport

    # The id makes a retry after a lost reply the same attempt.
    body = body | {"request_id": uuid4().hex}
    job = _ask(client, "POST", f"{api}/{place}/submissions?wait=30", body)
    while job["state"] in ("queued", "running"):
        typer.echo("Accepted, and waiting to be graded.", err=True)
        job = _ask(client, "GET", f"{api}/submissions/{job['id']}?wait=30")
    if job["report"] is None:
        fail("The submission was cancelled.")
    return ShownReport.model_validate(job["report"])


def _ask_for_labels(file: Path, report: "ShownReport") -> dict[str, str]:
    typer.echo(f"Label each step of {file}. No attempt has been used yet.")
    labels: dict[str, str] = {}
    for step in report.steps:
        while step.key not in labels:
            word = typer.prompt(f"  line {step.line or '-'}, {step.op}: narrow or wide").lower()
            if word.strip() in ("n", "narrow", "w", "wide"):
                labels[step.key] = "narrow" if "n" in word else "wide"
    return labels


def _ask(client: "httpx.Client", method: str, url: str, body: object = None) -> Any:
    import httpx

    for seconds in _RETRY_SECONDS:
        time.sleep(seconds)
        try:
            response = client.request(method, url, json=body)
            answer = response.json()
        except (httpx.UnsupportedProtocol, httpx.InvalidURL):
            fail("--server must be an address such as https://forge.example.edu", 2)
        except httpx.TransportError as error:
            problem = f"The server cannot be reached: {error}"
        except ValueError:
            problem = f"The server answered with status {response.status_code}. Check --server."
        else:
            if response.is_success:
                return answer
            fail(str(answer.get("detail", answer)))
    return fail(problem)
