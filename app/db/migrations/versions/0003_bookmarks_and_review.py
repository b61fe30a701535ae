"""Where learners stopped reading, and the labels that they have put right in review."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "bookmarks",
        sa.Column("user_id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("lesson_id", sa.String, nullable=False),
        sa.Column("anchor", sa.String, nullable=False),
        sa.Column("saved_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name="fk_bookmarks_user_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", name="pk_bookmarks"),
    )
    op.create_table(
        "corrected_labels",
        sa.Column("submission_id", sa.String, nullable=False),
        sa.Column("step_key", sa.String, nullable=False),
        sa.Column("corrected_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name="fk_corrected_labels_submission_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", "step_key", name="pk_corrected_labels"),
    )
