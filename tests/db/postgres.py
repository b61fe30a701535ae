"""One real PostgreSQL for the whole test run, and a fresh database in it for each test."""

from contextlib import contextmanager
from uuid import uuid4

import pytest
from sqlalchemy import NullPool, create_engine

from app.bench.layout import open_layout, postgres_is_installed, start_database
from app.db.database import database_url, open_database
from app.settings import Settings


class Postgres:
    def __init__(self, url):
        self._url = url
        self._engine = create_engine(
            url.set(database="postgres"), isolation_level="AUTOCOMMIT", poolclass=NullPool
        )

    @contextmanager
    def new_database(self, *, migrated=True):
        """Yields its URL."""
        name = f"test_{uuid4().hex}"
        template = self._url.database if migrated else "template0"
        with self._engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
            yield self._url.set(database=name)
            # Not by force, which may not end the superuser's vacuum.
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                f"WHERE datname = '{name}' AND usename = current_user"
            )
            connection.exec_driver_sql(f"DROP DATABASE {name}")


@pytest.fixture(scope="session")
def postgres():
    if not postgres_is_installed():
        pytest.fail("These tests need PostgreSQL. `make test` installs it.", pytrace=False)
    with open_layout() as layout:
        variables = start_database(layout, "-c", "fsync=off")
        named = {name.removeprefix("SPARK_FORGE_").lower(): x for name, x in variables.items()}
        url = database_url(Settings(**named))
        with open_database(layout.volume("data"), url):
            pass
        yield Postgres(url)


@pytest.fixture
def postgres_url(postgres):
    with postgres.new_database() as url:
        yield url
