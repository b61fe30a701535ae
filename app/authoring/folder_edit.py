"""Changes several files of an author's folder as one, even if the process is killed meanwhile.

The new files are staged beside a list of the edits. From when that list becomes the journal
until it is deleted, the folder may be half written, and `undo` puts it back as it was.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from app.authoring.refusal import NotPossible
from app.courses import contents
from app.courses.checkout import remove_file
from app.db.course_tables import Edits
from app.db.database import Database


class FolderEdit:
    """Hold the course's row for `apply` and `undo`, so that processes take turns."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._scratch = root / ".publishing"
        self._new, self._old = self._scratch / "new", self._scratch / "old"
        self._list, self._journal = self._scratch / "edits.json", self._scratch / "journal.json"

    @contextmanager
    def staged(self, edits: Edits, database: Database) -> Iterator[None]:
        self.tidy()
        try:
            for name, digest in edits.items():
                if not self._holds(name):
                    raise NotPossible(f"`{name}` is a link to a place outside the course folder.")
                if digest:
                    _write(self._new / name, contents.pieces_of(database, digest))
            _write(self._list, [json.dumps(edits).encode()])
            yield
        finally:
            self.tidy()

    def apply(self) -> None:
        edits: Edits = json.loads(self._list.read_bytes())
        self._list.replace(self._journal)
        try:
            for name in edits:
                if (self._root / name).is_file():
                    _move(self._root / name, self._old / name)
                    if not edits[name]:
                        remove_file(self._root, name)
            for name in filter(edits.get, edits):
                _move(self._new / name, self._root / name)
        except BaseException:
            self.undo()
            raise
        self._journal.unlink()

    def undo(self) -> None:
        """Of an `apply` that never finished, if any. What the author has edited since stays."""
        if not self._journal.exists():
            return
        edits: Edits = json.loads(self._journal.read_bytes())
        names = list(filter(self._holds, edits))
        for name in names:
            path, placed = self._root / name, not (self._new / name).exists()
            if placed and path.is_file() and contents.digest_of(path.read_bytes()) == edits[name]:
                remove_file(self._root, name)
        for name in names:
            if (self._old / name).exists() and not (self._root / name).exists():
                _move(self._old / name, self._root / name)
        self._journal.unlink()
        self.tidy()

    def tidy(self) -> None:
        if not self._journal.exists():
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _holds(self, name: str) -> bool:
        places = (self._root / name, self._old / name)
        return all(place.resolve().is_relative_to(self._root) for place in places)


def _write(path: Path, pieces: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
