"""Classes, the people in them, and what they are set."""

from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from sqlalchemy import Index, String, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.tables import Base, UtcDateTime, now, part_of

ClassRole = Literal["instructor", "assistant", "learner"]
Counts = Literal["best", "last"]
Release = Literal["at_once", "own_close", "last_close", "held"]


class Revised(Base):
    """A record that people edit in forms. A form names the revision that it started from."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    revision: Mapped[int] = mapped_column(default=0)


class Classroom(Revised):
    __tablename__ = "classes"

    title: Mapped[str]
    term: Mapped[str] = mapped_column(default="")
    time_zone: Mapped[str]
    join_code: Mapped[str | None] = mapped_column(unique=True)
    assistants_extend: Mapped[bool] = mapped_column(default=False)
    assistants_override: Mapped[bool] = mapped_column(default=False)
    assistants_see_solutions: Mapped[bool] = mapped_column(default=False)
    sample: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Enrolment(Revised):
    """A seat in a class, as the roster has it. It has no account until someone takes it."""

    __tablename__ = "enrolments"
    __table_args__ = (
        UniqueConstraint("user_id", "class_id"),
        UniqueConstraint("class_id", "email"),
        UniqueConstraint("class_id", "student_id"),
        Index(None, "class_id", "extra_days"),
    )

    class_id: Mapped[int] = part_of("classes.id")
    user_id: Mapped[int | None] = part_of("users.id")
    role: Mapped[ClassRole] = mapped_column(String, default="learner")
    name: Mapped[str]
    email: Mapped[str | None]
    student_id: Mapped[str | None]
    section: Mapped[str | None]
    active: Mapped[bool] = mapped_column(default=True)  # someone who is dropped keeps their work
    extra_days: Mapped[int] = mapped_column(default=0)
    extra_attempts: Mapped[int] = mapped_column(default=0)


class Assignment(Revised):
    __tablename__ = "assignments"

    class_id: Mapped[int] = part_of("classes.id", index=True)
    title: Mapped[str]
    instructions: Mapped[str] = mapped_column(Text, default="")
    published: Mapped[bool]
    opens_at: Mapped[datetime] = mapped_column(UtcDateTime)
    due_at: Mapped[datetime] = mapped_column(UtcDateTime)
    closes_at: Mapped[datetime] = mapped_column(UtcDateTime)
    late_percent: Mapped[float]  # for each day or part of one
    attempt_limit: Mapped[int | None]  # for each exercise
    check_limit: Mapped[int | None]  # for each knowledge check
    counts: Mapped[Counts] = mapped_column(String)
    feedback_release: Mapped[Release] = mapped_column(String)
    hints_release: Mapped[Release] = mapped_column(String)
    solutions_release: Mapped[Release] = mapped_column(String)

    items: Mapped[list["Item"]] = relationship(
        order_by="Item.position", lazy="joined", cascade="all, delete-orphan"
    )

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 2)


class Item(Base):
    __tablename__ = "items"
    __table_args__ = (UniqueConstraint("assignment_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = part_of("assignments.id")
    position: Mapped[int]
    key: Mapped[str]  # an exercise's id, or `lesson/check`
    title: Mapped[str]
    points: Mapped[float]

    @property
    def is_check(self) -> bool:
        return "/" in self.key


class Adjustment(Revised):
    """What staff have decided about one learner's assignment."""

    __tablename__ = "adjustments"
    __table_args__ = (UniqueConstraint("assignment_id", "enrolment_id"),)

    assignment_id: Mapped[int] = part_of("assignments.id")
    enrolment_id: Mapped[int] = part_of("enrolments.id", index=True)
    due_at: Mapped[datetime | None] = mapped_column(UtcDateTime)
    extra_attempts: Mapped[int] = mapped_column(default=0)
    excused: Mapped[bool] = mapped_column(default=False)
    override: Mapped[float | None]
