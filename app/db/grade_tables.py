"""Attempts at assignments, the scores that they give, and what staff said and did about them."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Index, String, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.tables import Base, User, UtcDateTime, now, part_of

AttemptState = Literal["pending", "graded", "fault"]
RegradeState = Literal["open", "applied", "discarded"]
ResultState = Literal["pending", "done", "kept"]


class Authored(Base):
    """It outlives its author's account."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    made_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class Attempt(Base):
    __tablename__ = "attempts"
    __table_args__ = (Index(None, "item_id", "enrolment_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    item_id: Mapped[int] = part_of("items.id")
    enrolment_id: Mapped[int] = part_of("enrolments.id", index=True)
    submission_id: Mapped[str | None] = part_of("submissions.id", index=True)
    chosen: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))  # in a check
    task_version: Mapped[str]  # as the learner read it
    marked_version: Mapped[str | None]
    accepted_at: Mapped[datetime] = mapped_column(UtcDateTime)
    state: Mapped[AttemptState] = mapped_column(String)
    free: Mapped[bool] = mapped_column(default=False)  # given back, or our fault
    # Shares of the item's points. Labels are marked only once the output is right.
    marks: Mapped[float] = mapped_column(default=0.0)
    label_marks: Mapped[float | None]


class TaskText(Base):
    """A task as it read when someone answered it."""

    __tablename__ = "task_texts"

    key: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    html: Mapped[str] = mapped_column(Text)
    options: Mapped[list[str]] = mapped_column(JSON)


class Observation(Base):
    """Something that an attempt showed, kept apart from its report so that it can be counted."""

    __tablename__ = "observations"

    attempt_id: Mapped[int] = part_of("attempts.id", primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    detail: Mapped[str] = mapped_column(primary_key=True)


class Score(Base):
    """Written only by `app.classes.scores.refresh`."""

    __tablename__ = "scores"

    assignment_id: Mapped[int] = part_of("assignments.id", primary_key=True)
    enrolment_id: Mapped[int] = part_of("enrolments.id", primary_key=True, index=True)
    points: Mapped[float | None]  # None without work or an override, and when excused
    before_penalty: Mapped[float | None]
    possible: Mapped[float]
    accepted_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
    due_at: Mapped[datetime] = mapped_column(UtcDateTime)  # this learner's own
    late: Mapped[bool]
    excused: Mapped[bool]
    overridden: Mapped[bool]
    changed_at: Mapped[datetime] = mapped_column(UtcDateTime)


class Comment(Authored):
    __tablename__ = "comments"

    assignment_id: Mapped[int] = part_of("assignments.id")
    enrolment_id: Mapped[int] = part_of("enrolments.id", index=True)
    text: Mapped[str] = mapped_column(Text)

    author: Mapped[User | None] = relationship(lazy="joined")


class Change(Authored):
    """Who changed what. Only staff see it."""

    __tablename__ = "changes"

    class_id: Mapped[int] = part_of("classes.id", index=True)
    assignment_id: Mapped[int | None] = part_of("assignments.id")
    enrolment_id: Mapped[int | None] = part_of("enrolments.id", index=True)
    text: Mapped[str] = mapped_column(Text)

    author: Mapped[User | None] = relationship(lazy="joined")


class ReviewRequest(Base):
    __tablename__ = "review_requests"

    attempt_id: Mapped[int] = part_of("attempts.id", primary_key=True)
    asked_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    message: Mapped[str] = mapped_column(Text)
    answered_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
    reply: Mapped[str | None] = mapped_column(Text)


class Regrade(Authored):
    __tablename__ = "regrades"

    item_id: Mapped[int] = part_of("items.id", index=True)
    version: Mapped[str]
    state: Mapped[RegradeState] = mapped_column(String, default="open")
    # Once applied: [enrolment id, points before, points after] for each score that moved.
    moved: Mapped[list[tuple[int, float | None, float | None]]] = mapped_column(JSON, default=list)


class RegradeResult(Base):
    """The new result of one attempt. Applying swaps the two, so that the old one is kept here."""

    __tablename__ = "regrade_results"
    __table_args__ = (Index(None, "regrade_id", "state"),)

    regrade_id: Mapped[int] = part_of("regrades.id", primary_key=True)
    attempt_id: Mapped[int] = part_of("attempts.id", primary_key=True, index=True)
    state: Mapped[ResultState] = mapped_column(String, default="pending")
    marks: Mapped[float] = mapped_column(default=0.0)
    label_marks: Mapped[float | None]
    report_json: Mapped[str | None] = mapped_column(Text)
