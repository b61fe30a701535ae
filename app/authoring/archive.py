"""A course as a zip of its files."""

import io
import stat
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from app.authoring import course_files
from app.authoring.refusal import NotPossible
from app.content.rows.records import MOST_UNPACKED_MB

MOST_FILES = 10_000


def pack(files: Iterable[tuple[str, bytes]]) -> bytes:
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name, time.localtime()[:6])
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return sink.getvalue()


def unpack(file: Path) -> Iterator[tuple[str, bytes]]:
    """The course may be inside one folder. What is no part of a course is left out."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            _check(members)
            prefix = _prefix(members)
            for member in members:
                name = member.filename.removeprefix(prefix)
                if member.filename.startswith(prefix) and course_files.is_course_file(name):
                    yield name, archive.read(member)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise NotPossible(f"This is not a zip file that can be read: {error}.") from error


def _check(members: list[zipfile.ZipInfo]) -> None:
    # `zipfile` never returns more bytes than a member states.
    if len(members) > MOST_FILES or sum(x.file_size for x in members) > MOST_UNPACKED_MB * 2**20:
        raise NotPossible(f"A course is at most {MOST_FILES:,} files and {MOST_UNPACKED_MB} MB.")
    for member in members:
        member.filename = member.filename.replace("\\", "/")  # as some Windows tools write it
        path = PurePosixPath(member.filename)
        if path.is_absolute() or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise NotPossible(f"`{member.filename}` is a link, or leads outside the course.")
        # Other methods unpack all that they hold before the size is looked at.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotPossible("Make the zip with the usual compression, which is called Deflate.")


def _prefix(members: list[zipfile.ZipInfo]) -> str:
    names = [x.filename for x in members if PurePosixPath(x.filename).name == course_files.SETTINGS]
    if not names:
        raise NotPossible(f"This zip holds no {course_files.SETTINGS}.")
    return min(names, key=len).removesuffix(course_files.SETTINGS)
