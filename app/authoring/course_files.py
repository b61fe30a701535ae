"""Which files make up a course, and changing them without ever leaving its folder."""

import shutil
from contextlib import suppress
from pathlib import Path

from app.authoring.refusal import NotPossible
from app.content.datasets import authored_files

FOLDERS = ("lessons", "exercises", "reference", "datasets", "files")
SETTINGS = "course.toml"
_LONGEST_NAME = 200

Stamps = dict[str, tuple[int, int]]  # each file's size and time, by its relative path


def stamps_of(root: Path) -> Stamps:
    paths = [root / SETTINGS, *(path for name in FOLDERS for path in authored_files(root / name))]
    stamps = {}
    for path in paths:
        with suppress(FileNotFoundError):
            if path.resolve().is_relative_to(root):
                status = path.stat()
                stamps[path.relative_to(root).as_posix()] = (status.st_size, status.st_mtime_ns)
    return stamps


def is_course_file(name: str) -> bool:
    parts = name.split("/")
    plain = all(part and not part.startswith((".", "__pycache__")) for part in parts)
    typable = name.isprintable() and "\\" not in name and len(name.encode()) <= _LONGEST_NAME
    return name == SETTINGS or (plain and typable and len(parts) > 1 and parts[0] in FOLDERS)


def path_in(root: Path, name: str) -> Path:
    if not is_course_file(name) or not (root / name).resolve().is_relative_to(root):
        raise NotPossible(f"A course file is {SETTINGS}, or lies under {', '.join(FOLDERS)}.")
    return root / name


def write(root: Path, name: str, content: bytes | Path) -> None:
    """In one step, so that nothing reads half of it."""
    path = path_in(root, name)
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise NotPossible(f"`{name}` would be both a file and a folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    if isinstance(content, Path):
        shutil.copyfile(content, partial)
    else:
        partial.write_bytes(content)
    partial.replace(path)


def remove(root: Path, name: str) -> None:
    """Its folders go too once they are empty, since an empty folder is a broken exercise."""
    path_in(root, name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (root / parent).rmdir()


def mirror(source: Path, target: Path, name: str) -> None:
    if (source / name).is_file():
        write(target, name, source / name)
    else:
        remove(target, name)
