"""Open and migrate the database: a SQLite file, or PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import InstrumentedAttribute, Session, sessionmaker

from app.db.snapshots import copy_database, place_to_keep, written_whole
from app.db.tables import Base
from app.settings import Settings

Database = sessionmaker[Session]

FILE_NAME = "spark-forge.sqlite3"

_MIGRATION_LOCK = 0x5F0F6E  # any number, as long as every process uses the same
# Without these, a machine that vanishes holds a connection for a quarter of an hour or more.
_POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}


class StorageError(Exception):
    """The data could not be written, and the transaction was rolled back."""


class NewerSchema(StorageError):
    """A later version of Spark Forge has migrated this database."""


def database_url(settings: Settings) -> URL | None:
    """PostgreSQL's, or None for SQLite. Raises ValueError or OSError, which quote no secret."""
    if settings.database_url is None:
        return None
    expected = "SPARK_FORGE_DATABASE_URL must look like postgresql://user@host:5432/name."
    try:
        url = make_url(settings.database_url.get_secret_value().strip())
    except (ArgumentError, ValueError):
        raise ValueError(expected) from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ValueError(expected)
    if file := settings.database_password_file:
        url = url.set(password=file.read_text(encoding="utf-8-sig").strip("\r\n"))
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})


@contextmanager
def open_database(data_dir: Path, url: URL | None = None) -> Iterator[Database]:
    """SQLite in `data_dir`, unless there is a `url`."""
    with open_engine(data_dir, url) as engine:
        migrate(engine, back_up_in=None if url else data_dir)
        yield sessionmaker(engine, expire_on_commit=False)


@contextmanager
def open_engine(data_dir: Path, url: URL | None = None) -> Iterator[Engine]:
    """The database as it is, with no migration."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if url is None:
        file = URL.create("sqlite", database=str(data_dir / FILE_NAME))
        engine = create_engine(file, connect_args={"timeout": 20})
        event.listen(engine, "connect", _configure_connection)
    else:
        engine = create_engine(url, pool_size=10, pool_pre_ping=True, hide_parameters=True)
    event.listen(engine, "handle_error", _name_storage_errors)
    try:
        yield engine
    finally:
        engine.dispose()


def shared_url(database: Database) -> URL | None:
    """Where other processes reach this database. None for SQLite."""
    url: URL = database.kw["bind"].url
    return None if url.get_backend_name() == "sqlite" else url


def upsert(session: Session, table: type[Base], key: dict[str, Any], **values: Any) -> None:
    """Insert or overwrite in one statement, so that two tabs saving at once cannot collide."""
    statement = insert_into(session, table).values(**key, **values)
    session.execute(statement.on_conflict_do_update(index_elements=list(key), set_=values))


def insert_into(session: Session, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take ON CONFLICT."""
    return sqlite.insert(table) if _is_sqlite(session) else postgresql.insert(table)


def rows_changed(session: Session, statement: Executable) -> int:
    return session.connection().execute(statement).rowcount


def lock(session: Session, key: InstrumentedAttribute[int], *where: ColumnElement[bool]) -> None:
    """Until this transaction ends, any other that locks one of these rows waits."""
    if _is_sqlite(session):
        # SQLite has one lock for everything, which any write takes.
        session.connection().exec_driver_sql("DELETE FROM throttles WHERE 0")
    else:
        session.execute(select(key).where(*where).order_by(key).with_for_update(key_share=True))


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


def _configure_connection(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    # NORMAL would survive a killed process, but could lose a submission in a power cut.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _name_storage_errors(context: ExceptionContext) -> None:
    error = context.original_exception
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL" or getattr(error, "sqlstate", "") == "53100":
        raise StorageError("The server's disk is full.")
    if name.startswith("SQLITE_IOERR"):
        raise StorageError("The server could not write to its disk, which may be full.")


def schema_of(connection: Connection) -> str | None:
    """The last migration that was run."""
    return MigrationContext.configure(connection).get_current_revision()


def migrate(engine: Engine, to: str = "head", *, back_up_in: Path | None = None) -> None:
    """`back_up_in` is the data folder of a SQLite database that is to be copied first."""
    with engine.begin() as connection:
        # Processes that start together take turns, and the later ones find nothing to do.
        if engine.dialect.name == "sqlite":
            # sqlite3 opens no transaction for DDL, and a kill would leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.db:migrations")
        known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
        schema = schema_of(connection)
        if schema and schema not in known:
            raise NewerSchema(f"A newer Spark Forge wrote this data (schema {schema}). Upgrade.")
        if back_up_in and schema and schema != known[0]:
            _back_up(back_up_in, schema)
        command.upgrade(config, to)


def _back_up(data_dir: Path, schema: str) -> None:
    try:
        with written_whole(place_to_keep(data_dir, f"schema-{schema}")) as copy:
            copy_database(data_dir / FILE_NAME, copy)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"It must be backed up before the upgrade, which failed: {error}"
        ) from error
