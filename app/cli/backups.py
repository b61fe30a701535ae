"""`spark-forge backup` and `spark-forge restore`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.startup import fail, read_settings

if TYPE_CHECKING:
    from sqlalchemy import URL

DataDir = Annotated[Path | None, typer.Option(help="As for `serve`.")]


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    data_dir: DataDir = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over the file.")] = False,
) -> None:
    """Copy the whole database into one file. The site can go on serving."""
    from app.operations.backup import back_up

    with _database(data_dir) as (folder, url):
        back_up(folder, url, file, replace=replace)
    typer.echo(f"Backed up {_name(folder, url)} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    data_dir: DataDir = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take the place of the data that is there.")
    ] = False,
) -> None:
    """Bring back a backup, into SQLite or PostgreSQL. Stop the site first."""
    from app.operations.restore import restore

    with _database(data_dir) as (folder, url):
        done = restore(folder, url, file, replace=replace)
    typer.echo(f"Restored {file} into {_name(folder, url)}.")
    if done.kept:
        typer.echo(f"The database that was there is kept as {done.kept}.")
    if count := done.texts_with_nul:
        typer.echo(
            f"PostgreSQL cannot store the NUL character. Texts where it became U+2400: {count}."
        )


@contextmanager
def _database(data_dir: Path | None) -> Iterator[tuple[Path, "URL | None"]]:
    from app.db.database import database_url
    from app.operations.backup import NotDone

    settings = read_settings(data_dir=data_dir)
    try:
        url = database_url(settings)
    except (ValueError, OSError) as error:
        fail(str(error), 2)
    # Unwinds the stack, which removes unfinished files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield settings.data_dir, url
    except NotDone as error:
        fail(str(error))


def _name(folder: Path, url: "URL | None") -> str:
    return f"the PostgreSQL database {url.database}" if url else f"the database in {folder}"
