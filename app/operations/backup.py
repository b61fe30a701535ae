"""Making a backup. Whichever database it comes from, it is a SQLite file with the same tables."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError

from app.db.database import FILE_NAME, StorageError, migrate, open_engine, schema_of
from app.db.snapshots import copy_database, written_whole
from app.operations.copying import copy_rows, tables_of


class NotDone(Exception):
    """Nothing was changed. The message says why."""


def back_up(data_dir: Path, url: URL | None, file: Path, *, replace: bool = False) -> None:
    """It only reads the database, so it may run while serving, and before an upgrade."""
    live = data_dir / FILE_NAME
    if file.is_dir():
        raise NotDone(f"{file} is a folder. Give the name of a file.")
    if not file.parent.is_dir():
        raise NotDone(f"There is no folder {file.parent}.")
    if file.parent.resolve() == data_dir.resolve() and file.name.startswith(FILE_NAME):
        raise NotDone("That name is the database's own. Choose another.")
    if file.exists() and not replace:
        raise NotDone(f"{file} exists. Choose another name, or add --replace.")
    if url is None and not live.is_file():
        raise NotDone(f"There is no database in {data_dir}.")
    with explained("No backup was made"), written_whole(file) as draft:
        if url is None:
            copy_database(live, draft)
        else:
            _copy_from_postgres(data_dir, url, draft)


@contextmanager
def explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, StorageError, sqlite3.Error, DBAPIError) as error:
        # The lines after the first may quote a row.
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise NotDone(f"{outcome}: {reason}") from error


def _copy_from_postgres(data_dir: Path, url: URL, file: Path) -> None:
    copy = create_engine(URL.create("sqlite", database=str(file)))
    try:
        with open_engine(data_dir, url) as engine, engine.connect() as source:
            # Every table is read as of the moment of the first query.
            source.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            if (schema := schema_of(source)) is None:
                raise NotDone(f"The database {url.database} holds no Spark Forge data.")
            migrate(copy, schema)
            with copy.begin() as target:
                # The queue's tables are not among these. Its jobs are made again from the rows.
                copy_rows(tables_of(target), source, target)
    finally:
        copy.dispose()
