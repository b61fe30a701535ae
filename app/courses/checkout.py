"""A stored course as a folder, which is what the loader reads. Deleting it loses nothing."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from app.courses import contents
from app.db.course_tables import Manifest
from app.db.database import Database


class Checkout:
    """Its files are hard links into `cache`, which processes share. Never write to one."""

    def __init__(self, database: Database, cache: Path, root: Path) -> None:
        self.root = root
        self._database = database
        self._cache = cache
        self._held: Manifest = {}

    def match(self, manifest: Manifest) -> None:
        for name, _ in self._held.items() - manifest.items():
            remove_file(self.root, name)
            del self._held[name]
        for name, digest in manifest.items() - self._held.items():
            self._link(digest, self.root / name)
            self._held[name] = digest
        self._trim_cache()

    def _link(self, digest: str, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.hardlink_to(self._cache / digest)
        except FileNotFoundError:
            self._cache.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._cache) as file:
                file.writelines(contents.pieces_of(self._database, digest))
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave a short file under this name
                with suppress(FileExistsError):
                    os.link(file.name, self._cache / digest)
                path.hardlink_to(file.name)

    def _trim_cache(self) -> None:
        long_ago = time.time() - contents.GRACE.total_seconds()
        for path in self._cache.glob("*"):
            with suppress(FileNotFoundError):
                if (status := path.stat()).st_nlink == 1 and status.st_ctime < long_ago:
                    path.unlink()


def remove_file(root: Path, name: str) -> None:
    """Its folders go too once they are empty, since an empty folder is a broken exercise."""
    (root / name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (root / parent).rmdir()
