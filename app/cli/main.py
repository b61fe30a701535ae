"""The `spark-forge` command."""

import typer

from app.cli.backups import backup, restore
from app.cli.bench import bench
from app.cli.check import check
from app.cli.demo import demo
from app.cli.doctor import doctor
from app.cli.engine import engine
from app.cli.new import new
from app.cli.owner_link import owner_link
from app.cli.prepare import prepare
from app.cli.roster import roster
from app.cli.scripts import grade, run
from app.cli.serve import serve
from app.cli.submit import submit
from app.cli.worker import worker

cli = typer.Typer(
    help="A browser course and auto-grader for PySpark.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, run, grade, submit, check, demo, worker, engine, doctor, bench):
    cli.command()(command)
cli.command()(prepare)
cli.command()(backup)
cli.command()(restore)
cli.command("owner-link")(owner_link)
cli.add_typer(new, name="new")
cli.add_typer(roster, name="roster")
