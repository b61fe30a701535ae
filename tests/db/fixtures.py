"""A real database for a test, and a way to fill its disk."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from app.accounts import sign_ins
from app.db.database import Database, open_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_address(request):
    """What `open_database` takes as its URL. A test that uses this runs on both databases."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
def database(tmp_path, database_address) -> Iterator[Database]:
    with open_database(tmp_path / "data", database_address) as opened:
        yield opened


only_sqlite = pytest.mark.parametrize("database_address", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("database_address", ["postgresql"], indirect=True)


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
