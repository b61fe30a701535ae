"""A real database for a test, and a way to fill its disk."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from app.accounts import sign_ins
from app.db.database import Database, open_database


@pytest.fixture
def database(tmp_path) -> Iterator[Database]:
    with open_database(tmp_path / "data") as opened:
        yield opened


def new_guest(database: Database):
    return sign_ins.find_or_add_guest(database, sign_ins.new_token())


@contextmanager
def full_disk(database: Database) -> Iterator[None]:
    """SQLite gives the same error at its page limit as on a disk with no room."""
    engine = database.kw["bind"]

    def forbid_growth(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(engine, "checkout", forbid_growth)
    try:
        yield
    finally:
        event.remove(engine, "checkout", forbid_growth)
        engine.dispose()
