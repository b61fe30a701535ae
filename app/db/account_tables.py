"""Secrets that stand for a person, and the count of failed guesses. Only hashes are kept."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, String
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, UtcDateTime, now, part_of

Purpose = Literal["owner", "reset", "instructor", "seat", "claim"]
Scope = Literal["submit", "grades"]


class Link(Base):
    """A link that works once."""

    __tablename__ = "links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[Purpose] = mapped_column(String)
    user_id: Mapped[int | None] = part_of("users.id", index=True)
    enrolment_id: Mapped[int | None] = part_of("enrolments.id", index=True)
    expires_at: Mapped[datetime | None] = mapped_column(UtcDateTime)


class ApiToken(Base):
    __tablename__ = "api_tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = part_of("users.id", index=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    scopes: Mapped[list[Scope]] = mapped_column(JSON)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class Throttle(Base):
    __tablename__ = "throttles"

    key: Mapped[str] = mapped_column(primary_key=True)
    tries: Mapped[int]
    ends_at: Mapped[datetime] = mapped_column(UtcDateTime, index=True)
