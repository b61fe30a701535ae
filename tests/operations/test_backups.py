import sqlite3
import threading
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from sqlalchemy import func, insert, null, select
from typer.testing import CliRunner

from app.cli.main import cli
from app.db.course_tables import Content, ContentPiece
from app.db.database import FILE_NAME, migrate, open_database, open_engine
from app.db.grade_tables import Attempt
from app.db.tables import Draft, User, now
from app.operations.backup import NotDone, back_up
from app.operations.restore import restore
from tests.db.fixtures import new_guest
from tests.operations.stored import RELEASED, counts, everything, unpack

AWKWARD = "\\u0000 \\0, 'quotes', 100%, \r\n, \x01, \uffff and 🔥"
IN_DELHI = datetime(2030, 1, 1, 2, 0, 0, 123456, timezone(timedelta(hours=5, minutes=30)))


@pytest.fixture
def original(tmp_path):
    """Its backup, and what it holds: rows in every table, and values that are hard to carry."""
    folder = unpack(RELEASED[-1], tmp_path / "original" / FILE_NAME).parent
    with open_database(folder) as database:
        with database.begin() as session:
            draft = {"user_id": 1, "language": "sql", "saved_at": IN_DELHI, "source": AWKWARD}
            session.add(Draft(**draft, place="odd", labels={AWKWARD: "\0", "a": "\ud800"}))
            session.add(Draft(**draft, place="JSON's null", labels=None))
            session.execute(insert(Content).values(digest="all", used_at=now()))
            session.add(ContentPiece(digest="all", position=0, data=bytes(range(256))))
        back_up(folder, None, tmp_path / "original.backup")
        return tmp_path / "original.backup", everything(database)


def contents(folder, url=None):
    with open_database(folder, url) as database:
        return everything(database)


def test_everything_comes_back_through_either_database(original, tmp_path, database_address):
    backup, expected = original
    url = database_address and database_address.update_query_dict(
        {"options": "-c TimeZone=Asia/Tokyo"}
    )
    restore(tmp_path / "second", url, backup)
    with open_database(tmp_path / "second", url) as database:
        assert everything(database) == expected
        back_up(tmp_path / "second", url, tmp_path / "again")
        with database() as session:
            assert session.scalar(select(func.count()).where(Attempt.chosen.is_(null()))) == 10
        assert new_guest(database).id == 1_002
    restore(tmp_path / "third", None, tmp_path / "again")
    assert contents(tmp_path / "third") == expected
    assert (tmp_path / "again").stat().st_mode & 0o077 == 0


def test_a_nul_in_text_is_kept_by_sqlite_and_shown_by_postgres(
    original, tmp_path, database_address
):
    backup, _ = original
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE drafts SET source = ? WHERE place = 'odd'", ["a\0b"])
    count = restore(tmp_path, database_address, backup).texts_with_nul
    with open_database(tmp_path, database_address) as database, database() as session:
        source = session.scalar(select(Draft.source).filter_by(place="odd"))
    assert (source, count) == (("a␀b", 1) if database_address else ("a\0b", 0))


def test_a_backup_made_during_writes_is_of_one_moment(database, database_address, tmp_path):
    stop, begun = threading.Event(), threading.Event()

    def keep_adding():
        while not stop.is_set():
            new_guest(database)  # a user and a sign-in, in one transaction
            begun.set()

    (writer := threading.Thread(target=keep_adding)).start()
    try:
        begun.wait(30)
        back_up(tmp_path / "data", database_address, tmp_path / "backup")
    finally:
        stop.set()
        writer.join()
    rows = counts(tmp_path / "backup")
    assert rows["users"] == rows["sign_ins"] > 0


def test_postgres_is_backed_up_at_its_own_schema(postgres, tmp_path):
    with postgres.new_database(migrated=False) as url, open_engine(tmp_path, url) as engine:
        with pytest.raises(NotDone, match="holds no Spark Forge data"):
            back_up(tmp_path, url, tmp_path / "backup")
        migrate(engine, "0001")
        with engine.begin() as connection:
            connection.exec_driver_sql("INSERT INTO users VALUES (7, 'owner', '2030-01-01')")
        back_up(tmp_path, url, tmp_path / "backup")
    rows = counts(tmp_path / "backup")
    assert (rows["users"], "classes" in rows) == (1, False)


def test_data_is_replaced_only_when_asked_and_never_in_use(original, tmp_path, database_address):
    (backup, expected), folder = original, tmp_path / "data"
    with open_database(folder, database_address) as database:
        new_guest(database)
        before = everything(database)
        with pytest.raises(NotDone, match="in use"):
            restore(folder, database_address, backup, replace=True)
    with pytest.raises(NotDone, match="add --replace"):
        restore(folder, database_address, backup)
    assert contents(folder, database_address) == before
    kept = restore(folder, database_address, backup, replace=True).kept
    assert contents(folder, database_address) == expected
    assert database_address or counts(kept)["users"] == 1


def test_a_restore_that_fails_part_way_changes_nothing(original, tmp_path, postgres_url):
    backup, _ = original
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE lti_deliveries SET tries = 1 << 40")  # too large for PostgreSQL
    with open_database(tmp_path, postgres_url) as database:
        new_guest(database)
        before = everything(database)
    with pytest.raises(NotDone, match=r"Nothing was restored: .*out of range"):
        restore(tmp_path, postgres_url, backup, replace=True)
    with open_database(tmp_path, postgres_url) as database:
        assert everything(database) == before
        assert new_guest(database).id == 2


def test_a_damaged_database_is_replaced_and_kept(original, tmp_path):
    backup, expected = original
    (tmp_path / FILE_NAME).write_text("These are not the pages of a database.")
    kept = restore(tmp_path, None, backup, replace=True).kept
    assert contents(tmp_path) == expected
    assert kept.read_text().startswith("These are not")


def test_a_file_that_is_no_whole_backup_is_refused(original, tmp_path):
    backup, _ = original
    whole, folder = backup.read_bytes(), tmp_path / "data"
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("DELETE FROM classes")
    for data in (b"", b"name,email\n" * 99, whole[: len(whole) // 2], backup.read_bytes()):
        backup.write_bytes(data)
        with pytest.raises(NotDone, match="not a Spark Forge backup, or is damaged"):
            restore(folder, None, backup)
        assert list(folder.iterdir()) == []


def test_the_commands_say_what_they_did_or_why_not(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # pytest keeps its own handlers
    folder, file = tmp_path / "odd ?name% here", tmp_path / "a #1?.backup"

    def command(*words, data_dir=folder):
        result = CliRunner().invoke(cli, [*map(str, words), "--data-dir", str(data_dir)])
        return result.exit_code, result.output

    assert command("backup", file) == (1, f"There is no database in {folder}.\n")
    with open_database(folder) as database:
        new_guest(database)
    assert command("backup", file)[1].startswith(f"Backed up the database in {folder} to {file}")
    assert command("backup", file) == (
        1,
        f"{file} exists. Choose another name, or add --replace.\n",
    )
    assert command("backup", file, "--replace")[0] == 0
    assert "database's own" in command("backup", folder / FILE_NAME, "--replace")[1]
    assert "no folder" in command("backup", tmp_path / "nowhere" / "file")[1]
    assert command("restore", tmp_path / "nothing")[0] == 1
    assert command("restore", file, data_dir=tmp_path / "new")[0] == 0
    with open_database(tmp_path / "new") as database, database() as session:
        assert session.scalar(select(User.role)) == "guest"
    assert "is kept as" in command("restore", file, "--replace")[1]
