"""The tables. A change here needs a migration, and a test fails until it has one."""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    MetaData,
    String,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Role = Literal["guest", "learner", "instructor", "owner"]  # on the site; a class has its own
SubmissionState = Literal["queued", "done", "cancelled"]


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so times are stored in UTC and read back as such."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


def part_of(target: str, **options: Any) -> Mapped[Any]:
    """A column whose row is deleted with the row that it points to."""
    return mapped_column(ForeignKey(target, ondelete="CASCADE"), **options)


def _user_id(*, primary_key: bool = False) -> Mapped[int]:
    return part_of("users.id", primary_key=primary_key)


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[Role] = mapped_column(String)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    name: Mapped[str] = mapped_column(server_default="", default="")
    # What they sign in with. Nothing has proved that the address is theirs.
    email: Mapped[str | None] = mapped_column(index=True, unique=True)
    password_hash: Mapped[str | None]

    @property
    def has_account(self) -> bool:
        return self.role != "guest"

    @property
    def teaches(self) -> bool:
        """May start classes and edit the course."""
        return self.role in ("instructor", "owner")

    @property
    def shown_name(self) -> str:
        return self.name or self.role.capitalize()


class SignIn(Base):
    """One browser's cookie. Only its hash is kept, so a copy of the database signs nobody in."""

    __tablename__ = "sign_ins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = _user_id()
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    browser: Mapped[str] = mapped_column(server_default="", default="")


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("user_id", "request_id"),
        Index(None, "user_id", "exercise_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = _user_id()
    request_id: Mapped[str | None]
    exercise_id: Mapped[str]
    accepted_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    state: Mapped[SubmissionState] = mapped_column(String, default="queued", index=True)

    graded_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
    exercise_version: Mapped[str | None]  # the one that graded it
    verdict: Mapped[str | None]
    score: Mapped[float | None]
    uses_attempt: Mapped[bool] = mapped_column(default=False)

    # The large columns come last, so that SQLite can list attempts without reading them.
    language: Mapped[str]
    labels: Mapped[dict[str, str] | list[str]] = mapped_column(JSON)
    source: Mapped[str] = mapped_column(Text)
    report_json: Mapped[str | None] = mapped_column(Text)
    item_id: Mapped[int | None]  # of an assignment; None in practice


class Draft(Base):
    __tablename__ = "drafts"

    user_id: Mapped[int] = _user_id(primary_key=True)
    place: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    saved_at: Mapped[datetime] = mapped_column(UtcDateTime)
    labels: Mapped[dict[str, str]] = mapped_column(JSON)
    source: Mapped[str] = mapped_column(Text)


class CheckAnswer(Base):
    """The latest answer to a knowledge check."""

    __tablename__ = "check_answers"

    user_id: Mapped[int] = _user_id(primary_key=True)
    lesson_id: Mapped[str] = mapped_column(primary_key=True)
    check_id: Mapped[str] = mapped_column(primary_key=True)
    answered_at: Mapped[datetime] = mapped_column(UtcDateTime)
    chosen: Mapped[list[int]] = mapped_column(JSON)
    correct: Mapped[bool]


class SavedSnippet(Base):
    __tablename__ = "snippets"
    __table_args__ = (UniqueConstraint("user_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = _user_id()
    name: Mapped[str]
    saved_at: Mapped[datetime] = mapped_column(UtcDateTime)
    language: Mapped[str]
    source: Mapped[str] = mapped_column(Text)
