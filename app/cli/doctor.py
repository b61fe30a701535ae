"""`spark-forge doctor`: prove that this machine can run and confine learner code."""

import typer

from app.cli.startup import read_course, read_settings, started_grader


def doctor() -> None:
    """Check the installation, and prove the confinement on this machine."""
    from app.doctor import examine

    settings = read_settings()
    course = read_course(settings)
    healthy = True
    with started_grader(settings, course) as grader:
        for claim, fault in examine(grader, course):
            typer.echo(f"ok      {claim}" if fault is None else f"FAILED  {claim}: {fault}")
            healthy &= fault is None
    raise typer.Exit(0 if healthy else 1)
