from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic import op
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text
from sqlalchemy.exc import IntegrityError

from app.db.database import StorageError, open_database
from app.db.help_table import HelpTaken
from app.db.tables import Base, SignIn, User
from app.progress import drafts
from tests.db.fixtures import full_disk, new_guest, only_sqlite


def is_not_the_queue(name, kind, _parents):
    return not (kind == "table" and name.startswith(("procrastinate_", "queue_")))


def test_the_migrations_build_exactly_the_declared_tables(database):
    with database() as session:
        options = {"include_name": is_not_the_queue}
        context = MigrationContext.configure(session.connection(), opts=options)
        assert compare_metadata(context, Base.metadata) == []
    assert HelpTaken.metadata is Base.metadata


@only_sqlite
def test_commits_go_through_a_synced_write_ahead_log(database):
    with database() as session:
        assert session.scalar(text("PRAGMA journal_mode")) == "wal"
        assert session.scalar(text("PRAGMA synchronous")) == 2


def test_rows_survive_reopening_and_the_folder_is_private(tmp_path):
    folder = tmp_path / "odd ?name% here"
    with open_database(folder) as database:
        new_guest(database)
    with open_database(folder) as database, database() as session:
        assert session.scalar(select(func.count(User.id))) == 1
    assert folder.stat().st_mode & 0o077 == 0


def test_an_interrupted_migration_leaves_nothing_half_made(tmp_path, monkeypatch):
    create_table = op.create_table

    def stop_part_way(name, *columns):
        if name == "drafts":
            raise KeyboardInterrupt
        create_table(name, *columns)

    with monkeypatch.context() as patch:
        patch.setattr(op, "create_table", stop_part_way)
        with pytest.raises(KeyboardInterrupt), open_database(tmp_path):
            pass
    with open_database(tmp_path) as database:
        assert new_guest(database).id == 1


def test_foreign_keys_are_enforced(database):
    with pytest.raises(IntegrityError), database.begin() as session:
        session.add(SignIn(token_hash="x", user_id=404))


def test_times_come_back_in_utc(database):
    noon_in_delhi = datetime(2030, 1, 1, 12, tzinfo=timezone(timedelta(hours=5, minutes=30)))
    with database.begin() as session:
        session.add(User(role="guest", created_at=noon_in_delhi))
    with database() as session:
        assert session.scalar(select(User.created_at)) == datetime(2030, 1, 1, 6, 30, tzinfo=UTC)


@only_sqlite
def test_a_full_disk_is_named_and_corrupts_nothing(database):
    guest = new_guest(database)

    def save(source):
        with database.begin() as session:
            drafts.save(session, guest, "here", "python", source, {})

    save("before")
    with full_disk(database), pytest.raises(StorageError, match="disk is full"):
        save("x" * 100_000)
    with database() as session:
        assert session.scalar(text("PRAGMA integrity_check")) == "ok"
        assert drafts.newest_first(session, guest, "here")[0].source == "before"
