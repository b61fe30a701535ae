"""Which files make up a course, as the browser sees it."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath

from app.authoring.refusal import NotPossible
from app.content.datasets import authored_files

FOLDERS = ("lessons", "exercises", "reference", "datasets", "files")
SETTINGS = "course.toml"
_LONGEST_NAME = 200


def paths_in(root: Path) -> list[Path]:
    return [root / SETTINGS, *(path for name in FOLDERS for path in authored_files(root / name))]


def is_course_file(name: str) -> bool:
    folder, _, rest = name.partition("/")
    return name == SETTINGS or (folder in FOLDERS and bool(rest) and is_plain(name))


def is_plain(name: str) -> bool:
    visible = all(part and not part.startswith((".", "__pycache__")) for part in name.split("/"))
    typable = name.isprintable() and "\\" not in name and len(name.encode()) <= _LONGEST_NAME
    return visible and typable


def check_name(name: str) -> None:
    if not is_plain(name):
        raise NotPossible(
            "Give the file a short name such as wrong/forgets-nulls.py, "
            "with no backslash, and no part that is empty or starts with a dot."
        )
    if not is_course_file(name):
        raise NotPossible(f"A course file is {SETTINGS}, or lies under {', '.join(FOLDERS)}.")


def check_fit_together(names: Collection[str]) -> None:
    folders = {str(parent) for name in names for parent in PurePosixPath(name).parents}
    if clashes := folders.intersection(names):
        raise NotPossible(f"`{min(clashes)}` would be both a file and a folder.")
