import sqlite3
from contextlib import closing

import pytest

from app.db.class_tables import Classroom
from app.db.database import (
    FILE_NAME,
    NewerSchema,
    StorageError,
    migrate,
    open_database,
    open_engine,
    schema_of,
)
from app.db.tables import Base, User
from app.operations.restore import restore
from tests.db.fixtures import new_guest, only_sqlite
from tests.operations.stored import RELEASED, counts, everything, unpack


def first_schema(folder):
    with open_engine(folder) as engine:
        migrate(engine, "0001")
        with engine.begin() as connection:
            connection.exec_driver_sql(
                "INSERT INTO users VALUES (7, 'owner', '2030-01-01 12:00:00')"
            )
    return folder / FILE_NAME


def schema_in(folder):
    with open_engine(folder) as engine, engine.connect() as connection:
        return schema_of(connection)


@only_sqlite
def test_the_newest_schema_has_a_stored_database_with_rows_in_every_table(database, tmp_path):
    stored = {dump.stem: dump for dump in RELEASED}
    newest = schema_in(tmp_path / "data")
    assert newest in stored, "Run `python scripts/store_schema.py`."
    rows = counts(unpack(stored[newest], tmp_path / "stored"))
    assert [name for name in Base.metadata.tables if not rows.get(name)] == []


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_each_released_schema_opens_with_all_of_its_rows(dump, tmp_path, database_address):
    folder = tmp_path / "data"
    before = counts(file := unpack(dump, folder / FILE_NAME))
    if database_address:
        restore(folder, database_address, file)
    with open_database(folder, database_address) as database:
        after = {name: len(rows) for name, rows in everything(database).items()}
        with database() as session:
            assert session.get(Classroom, 1).title == "Sample class"
        assert new_guest(database).id > 1_000
    kept = before.keys() & after.keys()
    assert {name: after[name] for name in kept} == {name: before[name] for name in kept}


def test_sqlite_is_backed_up_once_before_it_is_migrated(tmp_path):
    before = counts(first_schema(tmp_path))
    for _ in range(2):
        with open_database(tmp_path) as database, database() as session:
            assert session.get(User, 7).name == ""
    (backup,) = (tmp_path / "backups").iterdir()
    assert backup.name.endswith("-schema-0001.sqlite3")
    assert counts(backup) == before


def test_a_new_database_needs_no_backup(tmp_path):
    with open_database(tmp_path):
        assert not (tmp_path / "backups").exists()


def test_without_that_backup_nothing_is_migrated(tmp_path, monkeypatch):
    def fill_the_disk(_source, target):
        target.write_text("half")
        raise sqlite3.OperationalError("database or disk is full")

    first_schema(tmp_path)
    monkeypatch.setattr("app.db.database.copy_database", fill_the_disk)
    with pytest.raises(StorageError, match=r"backed up.*disk is full"), open_database(tmp_path):
        pass
    assert schema_in(tmp_path) == "0001"
    assert list((tmp_path / "backups").iterdir()) == []


def test_a_backup_of_an_older_schema_is_restored_and_migrated(tmp_path, database_address):
    backup = first_schema(tmp_path / "old")
    restore(tmp_path / "new", database_address, backup)
    with open_database(tmp_path / "new", database_address) as database, database() as session:
        owner = session.get(User, 7)
        assert (owner.name, owner.created_at.isoformat()) == ("", "2030-01-01T12:00:00+00:00")
    assert schema_in(tmp_path / "old") == "0001"


def test_newer_data_is_refused_and_a_backup_brings_the_old_version_back(tmp_path):
    backup = first_schema(tmp_path / "old")
    with closing(sqlite3.connect(first_schema(tmp_path))) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewerSchema, match="newer Spark Forge"), open_database(tmp_path):
        pass
    restore(tmp_path, None, backup, replace=True)
    with open_database(tmp_path) as database:
        assert new_guest(database).id == 8
