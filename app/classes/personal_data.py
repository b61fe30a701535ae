"""All that is stored about one person, for them to take away."""

from typing import Any

from sqlalchemy import ColumnElement, Table, select
from sqlalchemy.orm import Session

from app.classes.disclosure import disclosed
from app.classes.withholding import withheld_from
from app.db.class_tables import Assignment, Classroom, Enrolment
from app.db.grade_tables import Attempt
from app.db.tables import Base, Submission, User, now
from app.grading.report import Report

# Secrets; and marks before the label rule, which would tell a learner what a flip did.
_LEFT_OUT = {"password_hash", "token_hash", "join_code", "marks", "label_marks"}
_STAFF_ONLY = {"changes", "observations", "regrade_results", "links"}


def everything_about(session: Session, user: User) -> dict[str, list[dict[str, Any]]]:
    """By table. A new table that points at a person or their work is taken in by itself."""
    seats = select(Enrolment.id).filter_by(user_id=user.id)
    classes = seats.with_only_columns(Enrolment.class_id)
    owned: dict[str, Any] = {
        "user_id": [user.id],
        "enrolment_id": seats,
        "attempt_id": select(Attempt.id).where(Attempt.enrolment_id.in_(seats)),
        "submission_id": select(Submission.id).filter_by(user_id=user.id),
    }
    tables = Base.metadata.tables
    opened = Assignment.published & (Assignment.opens_at <= now())
    data = {
        "account": _rows(session, tables["users"], User.id == user.id),
        "classes": _rows(session, tables["classes"], Classroom.id.in_(classes)),
        "assignments": _rows(
            session, tables["assignments"], Assignment.class_id.in_(classes) & opened
        ),
    }
    for name, table in tables.items():
        column = next((each for each in owned if each in table.c), None)
        if column and name not in _STAFF_ONLY:
            data[name] = _rows(session, table, table.c[column].in_(owned[column]))
    withheld = withheld_from(session, user)
    for row in data["submissions"]:
        if stored := row.pop("report_json"):
            report = disclosed(
                Report.model_validate_json(stored), row["exercise_id"], withheld, None
            )
            row["report"] = report.model_dump(mode="json", exclude={"score", "verdict"})
    return data


def _rows(session: Session, table: Table, where: ColumnElement[bool]) -> list[dict[str, Any]]:
    columns = [column for column in table.c if column.name not in _LEFT_OUT]
    return [dict(row) for row in session.execute(select(*columns).where(where)).mappings()]
