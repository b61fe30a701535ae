"""The hints and solutions that learners have opened."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "help_taken",
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("exercise_id", sa.String, nullable=False),
        sa.Column("hints", sa.Integer, nullable=False),
        sa.Column("solution", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name="fk_help_taken_user_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "exercise_id", name="pk_help_taken"),
    )
