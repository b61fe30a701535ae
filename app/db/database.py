"""Open and migrate the SQLite database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, ColumnElement, Engine, Executable, create_engine, event, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import InstrumentedAttribute, Session, sessionmaker

from app.db.tables import Base

Database = sessionmaker[Session]

FILE_NAME = "spark-forge.sqlite3"


class StorageError(Exception):
    """The disk refused a write. The transaction was rolled back."""


@contextmanager
def open_database(data_dir: Path) -> Iterator[Database]:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = create_engine(
        URL.create("sqlite", database=str(data_dir / FILE_NAME)), connect_args={"timeout": 20}
    )
    event.listen(engine, "connect", _configure_connection)
    event.listen(engine, "handle_error", _name_storage_errors)
    try:
        _migrate(engine)
        yield sessionmaker(engine, expire_on_commit=False)
    finally:
        engine.dispose()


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
    name = getattr(context.original_exception, "sqlite_errorname", "")
    if name == "SQLITE_FULL":
        raise StorageError("The server's disk is full.")
    if name.startswith("SQLITE_IOERR"):
        raise StorageError("The server could not write to its disk, which may be full.")


def _migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        # sqlite3 opens no transaction for DDL, and a kill would leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.db:migrations")
        command.upgrade(config, "head")
