"""`spark-forge bench`: time the product beside a stock Spark Connect server."""

import json
import signal
from dataclasses import asdict
from typing import Annotated

import typer

from app.cli.startup import fail, read_course, read_settings


def bench(
    rounds: Annotated[int, typer.Option(min=2, help="Timed Submits on each side.")] = 60,
    warm_up: Annotated[int, typer.Option(min=0, help="Untimed Submits on each side.")] = 60,
    only: Annotated[
        list[str] | None, typer.Option(help="Only the parts whose names start with this.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure speed and memory. It takes some minutes, and wants a quiet machine."""
    from app.bench.measure import Plan, measure
    from app.bench.printing import print_figures
    from app.limits import PlatformFault

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    course = read_course(read_settings().model_copy(update={"course_dir": None}))
    plan = Plan(rounds, warm_up, tuple(only or ()))
    try:
        figures = measure(course, plan, lambda doing: typer.echo(doing, err=True))
    except PlatformFault as fault:
        fail(str(fault))
    if as_json:
        typer.echo(json.dumps(asdict(figures)))
    else:
        print_figures(figures)
