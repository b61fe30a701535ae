"""The stored databases, and a way to compare two databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from app.db.tables import Base

RELEASED = sorted((Path(__file__).parents[1] / "db" / "released").glob("*.sql"))


def unpack(dump, file):
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(dump.read_text("utf-8"))
    return file


def counts(file):
    with closing(sqlite3.connect(file)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            x: connection.execute(f'SELECT count(*) FROM "{x}"').fetchone()[0] for (x,) in names
        }


def everything(database):
    """Each table's rows as the product reads them."""
    with database() as session:
        return {
            name: sorted(map(repr, (tuple(row) for row in session.execute(select(table)))))
            for name, table in Base.metadata.tables.items()
        }
