"""Rosters' usernames, LTI and single sign-on."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _part_of(table: str, column: str, target: str) -> sa.Constraint:
    return sa.ForeignKeyConstraint([column], [target], f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "handshakes",
        sa.Column("token_hash", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_handshakes"),
    )
    op.create_index("ix_handshakes_expires_at", "handshakes", ["expires_at"])
    op.create_table(
        "sso_accounts",
        sa.Column("issuer", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("issuer", "subject", name="pk_sso_accounts"),
        _part_of("sso_accounts", "user_id", "users.id"),
    )
    op.create_index("ix_sso_accounts_user_id", "sso_accounts", ["user_id"])
    op.create_table(
        "lti_keys",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("private_jwk", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lti_keys"),
    )
    op.create_table(
        "lti_platforms",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("issuer", sa.String, nullable=False),
        sa.Column("client_id", sa.String, nullable=False),
        sa.Column("deployment_ids", sa.JSON, nullable=False),
        sa.Column("auth_url", sa.String, nullable=False),
        sa.Column("token_url", sa.String, nullable=False),
        sa.Column("keys_url", sa.String, nullable=False),
        sa.Column("audience", sa.String, nullable=False),
        sa.Column("origins", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lti_platforms"),
        sa.UniqueConstraint("issuer", "client_id", name="uq_lti_platforms_issuer_client_id"),
    )
    op.create_table(
        "lti_accounts",
        sa.Column("platform_id", sa.Integer, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("platform_id", "subject", name="pk_lti_accounts"),
        _part_of("lti_accounts", "platform_id", "lti_platforms.id"),
        _part_of("lti_accounts", "user_id", "users.id"),
    )
    op.create_index("ix_lti_accounts_user_id", "lti_accounts", ["user_id"])
    op.create_table(
        "lti_courses",
        sa.Column("class_id", sa.Integer, nullable=False),
        sa.Column("platform_id", sa.Integer, nullable=False),
        sa.Column("context_id", sa.String, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("is_canvas", sa.Boolean, nullable=False),
        sa.Column("members_url", sa.String, nullable=True),
        sa.Column("line_items_url", sa.String, nullable=True),
        sa.Column("scopes", sa.JSON, nullable=False),
        sa.Column("platform_penalises", sa.Boolean, nullable=False),
        sa.Column("synced_at", sa.DateTime, nullable=True),
        sa.PrimaryKeyConstraint("class_id", name="pk_lti_courses"),
        _part_of("lti_courses", "class_id", "classes.id"),
        _part_of("lti_courses", "platform_id", "lti_platforms.id"),
        sa.UniqueConstraint(
            "platform_id", "context_id", name="uq_lti_courses_platform_id_context_id"
        ),
    )
    op.create_table(
        "seat_aliases",
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("username", sa.String, nullable=True),
        sa.Column("subject", sa.String, nullable=True),
        sa.PrimaryKeyConstraint("enrolment_id", name="pk_seat_aliases"),
        _part_of("seat_aliases", "enrolment_id", "enrolments.id"),
    )
    op.create_index("ix_seat_aliases_subject", "seat_aliases", ["subject"])
    op.create_table(
        "lti_line_items",
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("url", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("assignment_id", name="pk_lti_line_items"),
        _part_of("lti_line_items", "assignment_id", "assignments.id"),
    )
    op.create_table(
        "lti_deliveries",
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("queued_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("overwrite", sa.Boolean, nullable=False),
        sa.Column("claimed_until", sa.DateTime, nullable=True),
        sa.Column("stamp", sa.DateTime, nullable=True),
        sa.Column("offered", sa.JSON, nullable=False),
        sa.Column("sent_at", sa.DateTime, nullable=True),
        sa.Column("sent_attempt_at", sa.DateTime, nullable=True),
        sa.PrimaryKeyConstraint("assignment_id", "enrolment_id", name="pk_lti_deliveries"),
        _part_of("lti_deliveries", "assignment_id", "lti_line_items.assignment_id"),
        _part_of("lti_deliveries", "enrolment_id", "enrolments.id"),
    )
    op.create_index("ix_lti_deliveries_enrolment_id", "lti_deliveries", ["enrolment_id"])
    op.create_index("ix_lti_deliveries_state_due_at", "lti_deliveries", ["state", "due_at"])
