"""The copy of a course that is edited in the browser. Learners never see it."""

import hashlib
import shutil
import threading
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from app.authoring import course_files
from app.authoring.course_files import Stamps, stamps_of
from app.authoring.live import LiveCourse
from app.authoring.refusal import NotPossible
from app.content.loader import CourseLoader, Reading


class _Agreed(BaseModel):
    """Each file's stamp on either side, when the two last held the same thing."""

    live: Stamps = {}
    draft: Stamps = {}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Draft:
    def __init__(self, data_dir: Path, live: LiveCourse, target: Path) -> None:
        self.home = data_dir.resolve() / "drafts" / digest_of(bytes(target))
        self.root = self.home / "course"
        self.lock = threading.RLock()
        self._record = self.home / "agreed.json"
        self._live = live
        self._target = target
        self._loader = CourseLoader(self.root)

    def read(self) -> Reading:
        with self.lock:
            self.catch_up()
            return self._loader.read()

    def catch_up(self) -> None:
        """Takes in what was edited in the live folder and not here."""
        with self.lock:
            agreed, live = self._agreed(), stamps_of(self._live.folder)
            if edited := _differing(live, agreed.live) - set(self.changes()):
                for name in filter(course_files.is_course_file, edited):
                    course_files.mirror(self._live.folder, self.root, name)
                self._agree_on(edited)

    def changes(self) -> list[str]:
        with self.lock:
            return sorted(_differing(stamps_of(self.root), self._agreed().draft))

    def write(self, files: Mapping[str, str | bytes]) -> None:
        with self.lock:
            self.catch_up()
            for name, content in files.items():
                data = content.encode() if isinstance(content, str) else content
                course_files.write(self.root, name, data)

    def save(self, name: str, text: str, was: str | None) -> str:
        """`was` is the digest of what the editor started from, and the new one is returned."""
        with self.lock:
            self.catch_up()
            path = course_files.path_in(self.root, name)
            if (digest_of(path.read_bytes()) if path.is_file() else None) != was:
                raise NotPossible(
                    f"`{name}` has been changed elsewhere. Copy your text, then reload the page."
                    if was
                    else f"`{name}` already exists."
                )
            course_files.write(self.root, name, text.encode())
            return digest_of(text.encode())

    def files_at(self, place: str) -> list[str]:
        """`place` is a file or a folder."""
        return [name for name in stamps_of(self.root) if f"{name}/".startswith(f"{place}/")]

    def remove(self, place: str) -> None:
        with self.lock:
            for name in self.files_at(place):
                course_files.remove(self.root, name)

    def replace_with(self, folder: Path) -> None:
        with self.lock:
            self.catch_up()
            incoming = stamps_of(folder)
            for name in stamps_of(self.root).keys() - incoming.keys():
                course_files.remove(self.root, name)
            for name in incoming:
                if not _same(folder / name, self.root / name):
                    course_files.mirror(folder, self.root, name)

    def discard(self) -> None:
        with self.lock:
            shutil.rmtree(self.home, ignore_errors=True)

    def publish(self, checked: Stamps) -> None:
        with self.lock, self._live.rewriting(self._target):
            if stamps_of(self.root) != checked:
                raise NotPossible("The draft changed while it was being checked. Publish again.")
            changes, source = self.changes(), self._live.folder
            for name in _differing(stamps_of(source), self._agreed().live).intersection(changes):
                if not _same(source / name, self.root / name):
                    raise NotPossible(
                        f"`{name}` was edited both here and in the course folder. "
                        "Export the draft to keep your version, then discard it."
                    )
            if source == self._target:
                for name in changes:
                    course_files.path_in(source, name)
                for name in sorted(changes, key=checked.__contains__):  # deletions first
                    course_files.mirror(self.root, source, name)
                self._agree_on(set(changes))
            else:
                shutil.copytree(self.root, self.home / "first", dirs_exist_ok=True)
                (self.home / "first").rename(self._target)
                self._keep(_Agreed(live=stamps_of(self._target), draft=checked))

    def _agreed(self) -> _Agreed:
        if not self._record.exists():
            return _Agreed()
        return _Agreed.model_validate_json(self._record.read_bytes())

    def _agree_on(self, names: set[str]) -> None:
        agreed = self._agreed()
        for stamps, root in ((agreed.live, self._live.folder), (agreed.draft, self.root)):
            now = stamps_of(root)
            for name in names:
                stamps.pop(name, None)
            stamps.update({name: now[name] for name in names & now.keys()})
        self._keep(agreed)

    def _keep(self, agreed: _Agreed) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        partial = self._record.with_suffix(".partial")
        partial.write_text(agreed.model_dump_json())
        partial.replace(self._record)


def _differing(one: Stamps, other: Stamps) -> set[str]:
    return {name for name, _ in one.items() ^ other.items()}


def _same(one: Path, other: Path) -> bool:
    if one.is_file() and other.is_file():
        return one.read_bytes() == other.read_bytes()
    return not one.exists() and not other.exists()
