"""Courses, their drafts and their files."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _part_of(table: str, column: str, target: str) -> sa.Constraint:
    return sa.ForeignKeyConstraint([column], [target], f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "contents",
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("used_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_contents"),
    )
    op.create_index("ix_contents_used_at", "contents", ["used_at"])
    op.create_table(
        "content_pieces",
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("digest", "position", name="pk_content_pieces"),
        _part_of("content_pieces", "digest", "contents.digest"),
    )
    op.create_table(
        "courses",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("folder", sa.String, nullable=False),
        sa.Column("served_at", sa.DateTime, nullable=False),
        sa.Column("live_version", sa.String),
        sa.Column("draft_version", sa.String),
        sa.Column("live", sa.JSON, nullable=False),
        sa.Column("base", sa.JSON, nullable=False),
        sa.Column("edits", sa.JSON, nullable=False),
        sa.Column("edited_from", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_courses"),
        sa.UniqueConstraint("folder", name="uq_courses_folder"),
    )
    op.create_table(
        "course_checks",
        sa.Column("course_id", sa.Integer, nullable=False),
        sa.Column("run", sa.String, nullable=False),
        sa.Column("heard_at", sa.DateTime, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("progress", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("course_id", name="pk_course_checks"),
        _part_of("course_checks", "course_id", "courses.id"),
    )
    op.create_table(
        "uploads",
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_uploads"),
        _part_of("uploads", "user_id", "users.id"),
    )
