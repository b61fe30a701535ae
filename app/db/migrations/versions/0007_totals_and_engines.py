"""The totals behind the metrics, and the engines that have been seen."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "totals",
        sa.Column("name", sa.String, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("amount", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("name", "label", name="pk_totals"),
    )
    op.create_table(
        "engine_sightings",
        sa.Column("instance", sa.String, nullable=False),
        sa.Column("place", sa.String, nullable=False),
        sa.Column("restarts", sa.Integer, nullable=False),
        sa.Column("seen_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("instance", name="pk_engine_sightings"),
    )
