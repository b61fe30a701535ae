"""The course that is served without `--course`: the built-in one, until a draft is published."""

from functools import cached_property

from app.authoring import course_files
from app.authoring.record import CourseRecord, make_live
from app.authoring.refusal import DraftChanged
from app.content.problems import CourseProblem
from app.courses import contents
from app.db.course_tables import Manifest
from app.resources import BUNDLE_ROOT


class BuiltIn:
    problems: tuple[CourseProblem, ...] = ()

    def __init__(self, record: CourseRecord) -> None:
        self._record = record
        self._caught_up = False

    @cached_property
    def _manifest(self) -> Manifest:
        return {name: contents.digest_of(content) for name, content in files().items()}

    def catch_up(self) -> None:
        """Once in a process, since only an upgrade changes these files."""
        if self._caught_up:
            return
        row = self._record.read()
        if row.live_version is None and row.base != self._manifest:
            contents.store(self._record.database, files().values())
            with self._record.changing() as row:
                if row.live_version is None:
                    row.base = self._manifest
        self._caught_up = True

    def publish(self, checked: str | None) -> None:
        built_in = self._manifest
        with self._record.changing() as row:
            if row.draft_version != checked:
                raise DraftChanged
            make_live(row, row.draft)
            if row.live == built_in:
                row.live, row.live_version = {}, None  # so that it follows upgrades again


def files() -> dict[str, bytes]:
    paths = course_files.paths_in(BUNDLE_ROOT)
    return {path.relative_to(BUNDLE_ROOT).as_posix(): path.read_bytes() for path in paths}
