"""Learners, their sign-ins and their work."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _belongs_to_user(table: str) -> tuple[sa.Column[int], sa.ForeignKeyConstraint]:
    return (
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=f"fk_{table}_user_id", ondelete="CASCADE"
        ),
    )


def upgrade() -> None:
    op.create_table(
        "users",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("token_hash", sa.String, nullable=False),
        *_belongs_to_user("sign_ins"),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_sign_ins"),
    )
    op.create_table(
        "submissions",
        sa.Column("id", sa.String, nullable=False),
        *_belongs_to_user("submissions"),
        sa.Column("request_id", sa.String),
        sa.Column("exercise_id", sa.String, nullable=False),
        sa.Column("accepted_at", sa.DateTime, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("graded_at", sa.DateTime),
        sa.Column("exercise_version", sa.String),
        sa.Column("verdict", sa.String),
        sa.Column("score", sa.Double),
        sa.Column("uses_attempt", sa.Boolean, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("labels", sa.JSON, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("report_json", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint("user_id", "request_id", name="uq_submissions_user_id_request_id"),
        sa.Index("ix_submissions_user_id_exercise_id", "user_id", "exercise_id"),
        sa.Index("ix_submissions_state", "state"),
    )
    op.create_table(
        "drafts",
        *_belongs_to_user("drafts"),
        sa.Column("place", sa.String, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("saved_at", sa.DateTime, nullable=False),
        sa.Column("labels", sa.JSON, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("user_id", "place", "language", name="pk_drafts"),
    )
    op.create_table(
        "check_answers",
        *_belongs_to_user("check_answers"),
        sa.Column("lesson_id", sa.String, nullable=False),
        sa.Column("check_id", sa.String, nullable=False),
        sa.Column("answered_at", sa.DateTime, nullable=False),
        sa.Column("chosen", sa.JSON, nullable=False),
        sa.Column("correct", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("user_id", "lesson_id", "check_id", name="pk_check_answers"),
    )
    op.create_table(
        "snippets",
        sa.Column("id", sa.Integer, nullable=False),
        *_belongs_to_user("snippets"),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("saved_at", sa.DateTime, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_snippets"),
        sa.UniqueConstraint("user_id", "name", name="uq_snippets_user_id_name"),
    )
