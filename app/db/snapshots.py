"""Whole, consistent copies of a SQLite database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory


def copy_database(source: Path, target: Path) -> None:
    """As of one moment, without holding up whoever is writing to it."""
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        connection.execute("VACUUM INTO ?", (str(target.resolve()),))


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a place to write. Only a finished file, private and on disk, gets the name `path`."""
    with TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        yield (draft := Path(folder, path.name))
        draft.chmod(0o600)
        _sync(draft)
        draft.replace(path)
    _sync(path.parent)


def place_to_keep(data_dir: Path, reason: str) -> Path:
    """A new name for a copy that is made before the database changes."""
    (folder := data_dir / "backups").mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{reason}.sqlite3"


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
