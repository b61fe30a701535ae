"""Temporary folders that do not pile up, even after `kill -9`."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.limits import PlatformFault

_PREFIX = "spark-forge-work-"
_NEARLY_FULL = 16 * 2**20


@contextmanager
def private_folder(parent: Path | None = None) -> Iterator[Path]:
    """Its owner holds a lock on it, so a folder without a lock was left by a dead process."""
    parent = parent or Path(tempfile.gettempdir())
    _sweep(parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
    with _locked(folder, fcntl.LOCK_EX):
        (folder / "claimed").touch()
        try:
            yield folder
        finally:
            remove_tree(folder)


def remove_tree(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # Learner code can nest folders deeper than shutil.rmtree can recurse.
        subprocess.run(["rm", "-rf", "--", folder], check=False)


def check_room(folder: Path) -> None:
    """Whatever went wrong on a full disk may not be the learner's doing."""
    if shutil.disk_usage(folder).free < _NEARLY_FULL:
        raise PlatformFault("The server's disk is full.")


def files_under(folder: Path) -> Iterator[tuple[Path, int]]:
    """Every file and folder beneath, with its size. Entries may come and go meanwhile."""
    pending = [folder]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(Path(entry.path))
                    yield Path(entry.path), 0
                else:
                    yield Path(entry.path), entry.stat(follow_symlinks=False).st_size


def _sweep(parent: Path) -> None:
    for claim in parent.glob(f"{_PREFIX}*/claimed"):
        with suppress(OSError), _locked(claim.parent, fcntl.LOCK_EX | fcntl.LOCK_NB):
            remove_tree(claim.parent)


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
