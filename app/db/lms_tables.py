"""What ties classes and people to a school's own systems."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, Index, String, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.tables import Base, UtcDateTime, now, part_of

DeliveryState = Literal["waiting", "sent", "kept", "refused"]


class Handshake(Base):
    """What one step of a sign-in leaves for the next, nonces included. It is taken once."""

    __tablename__ = "handshakes"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    data: Mapped[dict[str, Any]] = mapped_column(JSON)
    expires_at: Mapped[datetime] = mapped_column(UtcDateTime, index=True)


class SsoAccount(Base):
    __tablename__ = "sso_accounts"

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = part_of("users.id", index=True)


class ToolKey(Base):
    """The newest one signs our LTI messages."""

    __tablename__ = "lti_keys"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    private_jwk: Mapped[dict[str, Any]] = mapped_column(JSON)


class Platform(Base):
    __tablename__ = "lti_platforms"
    # Hosted Canvas schools share one issuer.
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployment_ids: Mapped[list[str]] = mapped_column(JSON)
    auth_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    audience: Mapped[str]  # of a token request, if that is not `token_url`
    origins: Mapped[list[str]] = mapped_column(JSON)  # may show our pages in a frame


class PlatformAccount(Base):
    """By registration, not issuer: a self-hosted Canvas may give Instructure's as its own."""

    __tablename__ = "lti_accounts"

    platform_id: Mapped[int] = part_of("lti_platforms.id", primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = part_of("users.id", index=True)


class CourseLink(Base):
    __tablename__ = "lti_courses"
    __table_args__ = (UniqueConstraint("platform_id", "context_id"),)

    class_id: Mapped[int] = part_of("classes.id", primary_key=True)
    platform_id: Mapped[int] = part_of("lti_platforms.id")
    context_id: Mapped[str]
    title: Mapped[str]
    is_canvas: Mapped[bool] = mapped_column(default=False)
    members_url: Mapped[str | None]
    line_items_url: Mapped[str | None]
    scopes: Mapped[list[str]] = mapped_column(JSON, default=list)
    platform_penalises: Mapped[bool] = mapped_column(default=False)  # late work, in our place
    synced_at: Mapped[datetime | None] = mapped_column(UtcDateTime)

    platform: Mapped[Platform] = relationship(lazy="joined")


class SeatAlias(Base):
    """What the platform calls the person in a seat."""

    __tablename__ = "seat_aliases"

    enrolment_id: Mapped[int] = part_of("enrolments.id", primary_key=True)
    username: Mapped[str | None]  # in its files
    subject: Mapped[str | None] = mapped_column(index=True)  # in LTI


class LineItem(Base):
    """An assignment's column in the platform's gradebook."""

    __tablename__ = "lti_line_items"

    assignment_id: Mapped[int] = part_of("assignments.id", primary_key=True)
    url: Mapped[str]


class Delivery(Base):
    """The queue of scores for the platform. With one row for each score, none overtakes another."""

    __tablename__ = "lti_deliveries"
    __table_args__ = (Index(None, "state", "due_at"),)

    assignment_id: Mapped[int] = part_of("lti_line_items.assignment_id", primary_key=True)
    enrolment_id: Mapped[int] = part_of("enrolments.id", primary_key=True, index=True)
    state: Mapped[DeliveryState] = mapped_column(String, default="waiting")
    message: Mapped[str] = mapped_column(Text, default="")
    version: Mapped[int] = mapped_column(default=1)  # counts the times that it was queued
    queued_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    due_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    tries: Mapped[int] = mapped_column(default=0)
    overwrite: Mapped[bool] = mapped_column(default=False)  # even a grade that was typed there
    claimed_until: Mapped[datetime | None] = mapped_column(UtcDateTime)

    stamp: Mapped[datetime | None] = mapped_column(UtcDateTime)  # the last `timestamp` sent
    # Shares of full marks that we may have left there. After a time-out, there are several.
    offered: Mapped[list[float]] = mapped_column(JSON, default=list)
    sent_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
    sent_attempt_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
