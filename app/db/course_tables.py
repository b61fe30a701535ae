"""Courses and their drafts. A file's content is stored once, under its digest."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, UtcDateTime, part_of

Manifest = dict[str, str]  # each file's digest, by its path in the course
Edits = dict[str, str | None]  # the same, with None for a file that is not there


class Content(Base):
    __tablename__ = "contents"

    digest: Mapped[str] = mapped_column(primary_key=True)
    used_at: Mapped[datetime] = mapped_column(UtcDateTime, index=True)


class ContentPiece(Base):
    __tablename__ = "content_pieces"

    digest: Mapped[str] = part_of("contents.digest", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes] = mapped_column(LargeBinary)


class StoredCourse(Base):
    """One for each `--course` folder that has been served, and one for serving without any."""

    __tablename__ = "courses"

    id: Mapped[int] = mapped_column(primary_key=True)
    folder: Mapped[str] = mapped_column(unique=True)  # empty without one
    served_at: Mapped[datetime] = mapped_column(UtcDateTime)
    live_version: Mapped[str | None]  # None while the built-in course is live
    draft_version: Mapped[str | None]

    # The large columns come last, so that SQLite can give the versions without reading them.
    live: Mapped[Manifest] = mapped_column(JSON, default=dict)
    # What the draft starts from. It is ahead of `live` while the folder holds a broken edit.
    base: Mapped[Manifest] = mapped_column(JSON, default=dict)
    edits: Mapped[Edits] = mapped_column(JSON, default=dict)
    edited_from: Mapped[Edits] = mapped_column(JSON, default=dict)  # `base` at the first edit

    @property
    def draft(self) -> Manifest:
        return {name: x for name, x in sorted({**self.base, **self.edits}.items()) if x}


class CourseCheck(Base):
    """The latest check of a draft."""

    __tablename__ = "course_checks"

    course_id: Mapped[int] = part_of("courses.id", primary_key=True)
    run: Mapped[str]
    heard_at: Mapped[datetime] = mapped_column(UtcDateTime)  # from the process that runs it
    cancelled: Mapped[bool]
    progress: Mapped[dict[str, Any]] = mapped_column(JSON)


class Upload(Base):
    """An author's latest data file, until its schema has been confirmed."""

    __tablename__ = "uploads"

    user_id: Mapped[int] = part_of("users.id", primary_key=True)
    name: Mapped[str]
    digest: Mapped[str]
