"""The edits made in the browser, laid over the live course's files. Learners never see them."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from app.authoring import course_files
from app.authoring.live import LiveCourse
from app.authoring.refusal import DraftChanged, NotPossible
from app.content.loader import Reading
from app.courses import contents
from app.db.course_tables import Edits, Manifest, StoredCourse


class Draft:
    def __init__(self, live: LiveCourse) -> None:
        self._live = live
        self._record = live.record
        self._database = live.record.database

    @property
    def root(self) -> Path:
        """A copy of the files as of the last `read`. It is never written to."""
        return self._live.courses.draft_root

    def read(self) -> Reading:
        return self.read_with_version()[1]

    def read_with_version(self) -> tuple[str | None, Reading]:
        self._live.source.catch_up()
        return self._live.courses.draft()

    def files(self) -> Manifest:
        self._live.source.catch_up()
        return _shown(self._record.read())

    def files_at(self, place: str) -> list[str]:
        """`place` is a file or a folder."""
        return _at(place, self.files())

    def content(self, digest: str) -> bytes:
        return contents.read(self._database, digest)

    def size(self, digest: str) -> int:
        return contents.size_of(self._database, digest)

    def exported(self) -> Iterator[tuple[str, bytes]]:
        return ((name, self.content(x)) for name, x in self.files().items())

    def changes(self) -> list[str]:
        return sorted(self._record.read().edits)

    def add(self, files: Mapping[str, str | bytes], copies: Manifest | None = None) -> None:
        """Overwrites nothing. `copies` are contents that the draft already holds."""
        new = (copies or {}) | self._store(files.items())
        with self._record.changing() as row:
            if taken := new.keys() & row.draft.keys():
                raise NotPossible(f"`{min(taken)}` already exists. Choose another name.")
            _edit(row, new)

    def save(self, name: str, text: str, was: str | None) -> str:
        """`was` is the digest of what the editor started from, and the new one is returned."""
        new = self._store([(name, text)])
        with self._record.changing() as row:
            if row.draft.get(name) != was:
                raise NotPossible(
                    f"`{name}` has been changed elsewhere. Copy your text, then reload the page."
                    if was
                    else f"`{name}` already exists."
                )
            _edit(row, new)
        return new[name]

    def amend(self, files: Mapping[str, bytes], version: str | None) -> None:
        new = self._store(files.items())
        with self._record.changing() as row:
            if row.draft_version != version:
                raise DraftChanged
            _edit(row, new)

    def remove(self, place: str) -> None:
        self._live.source.catch_up()
        with self._record.changing() as row:
            _edit(row, dict.fromkeys(_at(place, _shown(row))))

    def replace_with(self, files: Iterable[tuple[str, bytes]]) -> None:
        new = self._store(files)
        with self._record.changing() as row:
            _edit(row, {**dict.fromkeys(_shown(row)), **new})

    def discard(self) -> None:
        with self._record.changing() as row:
            row.edits = {}

    def _store(self, files: Iterable[tuple[str, str | bytes]]) -> Manifest:
        self._live.source.catch_up()
        names = []

        def encoded() -> Iterator[bytes]:
            for name, content in files:
                course_files.check_name(name)
                names.append(name)
                yield content.encode() if isinstance(content, str) else content

        digests = contents.store(self._database, encoded())
        return dict(zip(names, digests, strict=True))


def _shown(row: StoredCourse) -> Manifest:
    return {name: x for name, x in row.draft.items() if course_files.is_course_file(name)}


def _at(place: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if f"{name}/".startswith(f"{place}/")]


def _edit(row: StoredCourse, edits: Edits | Manifest) -> None:
    row.edits = {**row.edits, **edits}
    course_files.check_fit_together(row.draft)
