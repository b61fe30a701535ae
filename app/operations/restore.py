"""Restoring a backup. A private copy is checked and migrated before the database is touched."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, Table, func, select, text

from app.db.database import FILE_NAME, migrate, open_engine, schema_of
from app.db.snapshots import copy_database, place_to_keep, written_whole
from app.operations.backup import NotDone, explained
from app.operations.copying import copy_rows, tables_of

_IN_USE = "The database is in use. Stop every `serve` and `worker`, then restore."
_HOLDS_DATA = "The database already holds data. To put the backup in its place, add --replace."
_OTHERS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    " AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
)


@dataclass(frozen=True, slots=True)
class Restored:
    kept: Path | None = None  # the SQLite database that was replaced
    texts_with_nul: int = 0  # which PostgreSQL could not take as they were


def restore(data_dir: Path, url: URL | None, file: Path, *, replace: bool = False) -> Restored:
    """All or nothing."""
    if not file.is_file():
        raise NotDone(f"There is no file {file}.")
    with explained("Nothing was restored"):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _migrated_copy(file, data_dir) as folder:
            if url is None:
                return Restored(kept=_into_sqlite(folder / FILE_NAME, data_dir, replace))
            with open_engine(folder) as engine, engine.connect() as source:
                return Restored(texts_with_nul=_into_postgres(source, data_dir, url, replace))


@contextmanager
def _migrated_copy(file: Path, data_dir: Path) -> Iterator[Path]:
    """Gives a folder that holds it under the usual name."""
    not_a_backup = f"{file} is not a Spark Forge backup, or is damaged"
    with TemporaryDirectory(dir=data_dir, prefix=".unfinished-") as name:
        folder = Path(name)
        try:
            copy_database(file, folder / FILE_NAME)
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise NotDone(f"{not_a_backup}: {error}.") from error
            raise
        with open_engine(folder) as engine:
            with engine.connect() as copy:
                if schema_of(copy) is None:
                    raise NotDone(f"{not_a_backup}: it names no schema.")
                if broken := copy.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise NotDone(f"{not_a_backup}: rows of {broken.parent} are missing.")
            migrate(engine)
        yield folder


def _into_sqlite(copy: Path, data_dir: Path, replace: bool) -> Path | None:
    live, kept = data_dir / FILE_NAME, None
    if live.exists() and _sqlite_holds_data(live):
        if not replace:
            raise NotDone(_HOLDS_DATA)
        kept = place_to_keep(data_dir, "before-restore")
        kept.hardlink_to(live)
    # The log of a damaged or deleted database would be played into the new one.
    if (log := Path(f"{live}-wal")).exists():
        log.rename(f"{kept or place_to_keep(data_dir, 'before-restore')}-wal")
    with written_whole(live) as draft:
        copy.rename(draft)
    return kept


def _sqlite_holds_data(file: Path) -> bool:
    """A damaged one may, so it counts. Raises NotDone if anybody has it open."""
    try:
        with closing(sqlite3.connect(file, timeout=0)) as live:
            live.execute("PRAGMA locking_mode = EXCLUSIVE")
            live.execute("BEGIN EXCLUSIVE")
            names = live.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'alembic_version'"
            ).fetchall()
            return any(live.execute(f'SELECT 1 FROM "{x}" LIMIT 1').fetchall() for (x,) in names)
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise NotDone(_IN_USE) from error
        return True


def _into_postgres(source: Connection, data_dir: Path, url: URL, replace: bool) -> int:
    tables = tables_of(source)
    with open_engine(data_dir, url) as engine:
        with engine.connect() as target:
            if target.scalar(_OTHERS):
                raise NotDone(_IN_USE)
        migrate(engine)
        with engine.begin() as target:
            # The queue's jobs are about the rows that go.
            queue = [
                x for x in tables_of(target) if x.name.startswith(("procrastinate_", "queue_"))
            ]
            names = ", ".join(map(target.dialect.identifier_preparer.format_table, tables + queue))
            target.exec_driver_sql(f"LOCK TABLE {names}")
            if not replace and any(
                target.scalar(select(select(1).select_from(x).exists())) for x in tables
            ):
                raise NotDone(_HOLDS_DATA)
            target.exec_driver_sql(f"TRUNCATE {names} RESTART IDENTITY")
            mended = copy_rows(tables, source, target)
            for table in tables:
                _continue_numbering(target, table)
            target.exec_driver_sql(f"ANALYZE {names}")
    return mended


def _continue_numbering(target: Connection, table: Table) -> None:
    """Rows that bring their own ids do not move a sequence."""
    if (key := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, key.name)
        target.execute(select(func.setval(sequence, func.greatest(func.max(key), 0) + 1, False)))
