"""Accounts, classes, assignments and the gradebook."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _part_of(table: str, column: str, target: str, ondelete: str = "CASCADE") -> sa.Constraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{target}.id"], f"fk_{table}_{column}", ondelete=ondelete
    )


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("term", sa.String, nullable=False),
        sa.Column("time_zone", sa.String, nullable=False),
        sa.Column("join_code", sa.String, nullable=True),
        sa.Column("assistants_extend", sa.Boolean, nullable=False),
        sa.Column("assistants_override", sa.Boolean, nullable=False),
        sa.Column("assistants_see_solutions", sa.Boolean, nullable=False),
        sa.Column("sample", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_classes"),
        sa.UniqueConstraint("join_code", name="uq_classes_join_code"),
    )
    op.create_table(
        "task_texts",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("html", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", "version", name="pk_task_texts"),
    )
    op.create_table(
        "throttles",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("ends_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_throttles"),
    )
    op.create_index("ix_throttles_ends_at", "throttles", ["ends_at"])
    op.create_table(
        "api_tokens",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("token_hash", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("scopes", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        _part_of("api_tokens", "user_id", "users"),
        sa.PrimaryKeyConstraint("id", name="pk_api_tokens"),
        sa.UniqueConstraint("token_hash", name="uq_api_tokens_token_hash"),
    )
    op.create_index("ix_api_tokens_user_id", "api_tokens", ["user_id"])
    op.create_table(
        "assignments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("class_id", sa.Integer, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
        sa.Column("published", sa.Boolean, nullable=False),
        sa.Column("opens_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("closes_at", sa.DateTime, nullable=False),
        sa.Column("late_percent", sa.Double, nullable=False),
        sa.Column("attempt_limit", sa.Integer, nullable=True),
        sa.Column("check_limit", sa.Integer, nullable=True),
        sa.Column("counts", sa.String, nullable=False),
        sa.Column("feedback_release", sa.String, nullable=False),
        sa.Column("hints_release", sa.String, nullable=False),
        sa.Column("solutions_release", sa.String, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        _part_of("assignments", "class_id", "classes"),
        sa.PrimaryKeyConstraint("id", name="pk_assignments"),
    )
    op.create_index("ix_assignments_class_id", "assignments", ["class_id"])
    op.create_table(
        "enrolments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("class_id", sa.Integer, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=True),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("email", sa.String, nullable=True),
        sa.Column("student_id", sa.String, nullable=True),
        sa.Column("section", sa.String, nullable=True),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("extra_days", sa.Integer, nullable=False),
        sa.Column("extra_attempts", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        _part_of("enrolments", "class_id", "classes"),
        _part_of("enrolments", "user_id", "users"),
        sa.PrimaryKeyConstraint("id", name="pk_enrolments"),
        sa.UniqueConstraint("class_id", "email", name="uq_enrolments_class_id_email"),
        sa.UniqueConstraint("class_id", "student_id", name="uq_enrolments_class_id_student_id"),
        sa.UniqueConstraint("user_id", "class_id", name="uq_enrolments_user_id_class_id"),
    )
    op.create_index("ix_enrolments_class_id_extra_days", "enrolments", ["class_id", "extra_days"])
    op.create_table(
        "adjustments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=True),
        sa.Column("extra_attempts", sa.Integer, nullable=False),
        sa.Column("excused", sa.Boolean, nullable=False),
        sa.Column("override", sa.Double, nullable=True),
        sa.Column("revision", sa.Integer, nullable=False),
        _part_of("adjustments", "assignment_id", "assignments"),
        _part_of("adjustments", "enrolment_id", "enrolments"),
        sa.PrimaryKeyConstraint("id", name="pk_adjustments"),
        sa.UniqueConstraint(
            "assignment_id", "enrolment_id", name="uq_adjustments_assignment_id_enrolment_id"
        ),
    )
    op.create_index("ix_adjustments_enrolment_id", "adjustments", ["enrolment_id"])
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("class_id", sa.Integer, nullable=False),
        sa.Column("assignment_id", sa.Integer, nullable=True),
        sa.Column("enrolment_id", sa.Integer, nullable=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author_id", sa.Integer, nullable=True),
        sa.Column("made_at", sa.DateTime, nullable=False),
        _part_of("changes", "assignment_id", "assignments"),
        _part_of("changes", "author_id", "users", "SET NULL"),
        _part_of("changes", "class_id", "classes"),
        _part_of("changes", "enrolment_id", "enrolments"),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
    )
    op.create_index("ix_changes_class_id", "changes", ["class_id"])
    op.create_index("ix_changes_enrolment_id", "changes", ["enrolment_id"])
    op.create_table(
        "comments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("author_id", sa.Integer, nullable=True),
        sa.Column("made_at", sa.DateTime, nullable=False),
        _part_of("comments", "assignment_id", "assignments"),
        _part_of("comments", "author_id", "users", "SET NULL"),
        _part_of("comments", "enrolment_id", "enrolments"),
        sa.PrimaryKeyConstraint("id", name="pk_comments"),
    )
    op.create_index("ix_comments_enrolment_id", "comments", ["enrolment_id"])
    op.create_table(
        "items",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("points", sa.Double, nullable=False),
        _part_of("items", "assignment_id", "assignments"),
        sa.PrimaryKeyConstraint("id", name="pk_items"),
        sa.UniqueConstraint("assignment_id", "key", name="uq_items_assignment_id_key"),
    )
    op.create_table(
        "links",
        sa.Column("token_hash", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=True),
        sa.Column("enrolment_id", sa.Integer, nullable=True),
        sa.Column("expires_at", sa.DateTime, nullable=True),
        _part_of("links", "enrolment_id", "enrolments"),
        _part_of("links", "user_id", "users"),
        sa.PrimaryKeyConstraint("token_hash", name="pk_links"),
    )
    op.create_index("ix_links_enrolment_id", "links", ["enrolment_id"])
    op.create_index("ix_links_user_id", "links", ["user_id"])
    op.create_table(
        "scores",
        sa.Column("assignment_id", sa.Integer, nullable=False),
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("points", sa.Double, nullable=True),
        sa.Column("before_penalty", sa.Double, nullable=True),
        sa.Column("possible", sa.Double, nullable=False),
        sa.Column("accepted_at", sa.DateTime, nullable=True),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("late", sa.Boolean, nullable=False),
        sa.Column("excused", sa.Boolean, nullable=False),
        sa.Column("overridden", sa.Boolean, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        _part_of("scores", "assignment_id", "assignments"),
        _part_of("scores", "enrolment_id", "enrolments"),
        sa.PrimaryKeyConstraint("assignment_id", "enrolment_id", name="pk_scores"),
    )
    op.create_index("ix_scores_enrolment_id", "scores", ["enrolment_id"])
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("item_id", sa.Integer, nullable=False),
        sa.Column("enrolment_id", sa.Integer, nullable=False),
        sa.Column("submission_id", sa.String, nullable=True),
        sa.Column("chosen", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("task_version", sa.String, nullable=False),
        sa.Column("marked_version", sa.String, nullable=True),
        sa.Column("accepted_at", sa.DateTime, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("free", sa.Boolean, nullable=False),
        sa.Column("marks", sa.Double, nullable=False),
        sa.Column("label_marks", sa.Double, nullable=True),
        _part_of("attempts", "enrolment_id", "enrolments"),
        _part_of("attempts", "item_id", "items"),
        _part_of("attempts", "submission_id", "submissions"),
        sa.PrimaryKeyConstraint("id", name="pk_attempts"),
    )
    op.create_index("ix_attempts_enrolment_id", "attempts", ["enrolment_id"])
    op.create_index("ix_attempts_item_id_enrolment_id", "attempts", ["item_id", "enrolment_id"])
    op.create_index("ix_attempts_submission_id", "attempts", ["submission_id"])
    op.create_table(
        "regrades",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("item_id", sa.Integer, nullable=False),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("moved", sa.JSON, nullable=False),
        sa.Column("author_id", sa.Integer, nullable=True),
        sa.Column("made_at", sa.DateTime, nullable=False),
        _part_of("regrades", "author_id", "users", "SET NULL"),
        _part_of("regrades", "item_id", "items"),
        sa.PrimaryKeyConstraint("id", name="pk_regrades"),
    )
    op.create_index("ix_regrades_item_id", "regrades", ["item_id"])
    op.create_table(
        "observations",
        sa.Column("attempt_id", sa.Integer, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("detail", sa.String, nullable=False),
        _part_of("observations", "attempt_id", "attempts"),
        sa.PrimaryKeyConstraint("attempt_id", "kind", "detail", name="pk_observations"),
    )
    op.create_table(
        "regrade_results",
        sa.Column("regrade_id", sa.Integer, nullable=False),
        sa.Column("attempt_id", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("marks", sa.Double, nullable=False),
        sa.Column("label_marks", sa.Double, nullable=True),
        sa.Column("report_json", sa.Text, nullable=True),
        _part_of("regrade_results", "attempt_id", "attempts"),
        _part_of("regrade_results", "regrade_id", "regrades"),
        sa.PrimaryKeyConstraint("regrade_id", "attempt_id", name="pk_regrade_results"),
    )
    op.create_index("ix_regrade_results_attempt_id", "regrade_results", ["attempt_id"])
    op.create_index(
        "ix_regrade_results_regrade_id_state", "regrade_results", ["regrade_id", "state"]
    )
    op.create_table(
        "review_requests",
        sa.Column("attempt_id", sa.Integer, nullable=False),
        sa.Column("asked_at", sa.DateTime, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("answered_at", sa.DateTime, nullable=True),
        sa.Column("reply", sa.Text, nullable=True),
        _part_of("review_requests", "attempt_id", "attempts"),
        sa.PrimaryKeyConstraint("attempt_id", name="pk_review_requests"),
    )
    op.add_column("sign_ins", sa.Column("browser", sa.String, server_default="", nullable=False))
    op.add_column("submissions", sa.Column("item_id", sa.Integer, nullable=True))
    op.add_column("users", sa.Column("name", sa.String, server_default="", nullable=False))
    op.add_column("users", sa.Column("email", sa.String, nullable=True))
    op.add_column("users", sa.Column("password_hash", sa.String, nullable=True))
    op.create_index("ix_users_email", "users", ["email"], unique=True)
