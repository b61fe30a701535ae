"""Everything about one attempt that this member of the class may see."""

import difflib
from dataclasses import dataclass

from sqlalchemy.orm import Session

from app.classes import adjustments, attempts, regrades, scores
from app.classes.disclosure import disclosed
from app.classes.members import Member
from app.classes.scoring import AssignmentScore, AttemptScore, ItemScore
from app.classes.withholding import Withheld, withheld_from
from app.db.class_tables import Adjustment, Enrolment
from app.db.grade_tables import Attempt, Regrade, RegradeResult, ReviewRequest, TaskText
from app.db.tables import Submission
from app.grading.report import Report

_MOST_LINES_COMPARED = 2_000  # difflib's time can grow with the square of this


@dataclass(frozen=True, slots=True)
class Dossier:
    attempt: Attempt
    seat: Enrolment
    result: AssignmentScore
    standing: ItemScore
    scored: AttemptScore
    task: TaskText | None
    submission: Submission | None
    report: Report | None
    change: list[str] | None  # a unified diff from the attempt before
    review: ReviewRequest | None
    adjustment: Adjustment | None
    before_regrades: list[tuple[Regrade, RegradeResult]]


def of_attempt(session: Session, member: Member, attempt: Attempt) -> Dossier:
    assignment = attempts.assignment_of(session, attempt)
    result = scores.compute_one(session, assignment.id, attempt.enrolment_id)
    standing, scored = result.of_item(attempt.item_id), result.of_attempt(attempt.id)
    key = standing.item.key
    row = session.get(Submission, attempt.submission_id) if attempt.submission_id else None
    report = change = None
    if row and row.report_json:
        withheld = Withheld() if member.may("view") else withheld_from(session, member.user, key)
        report = disclosed(Report.model_validate_json(row.report_json), key, withheld, scored)
    if row and scored.number > 1:
        before = session.get_one(Attempt, standing.attempts[scored.number - 2].attempt.id)
        change = _change(session.get_one(Submission, before.submission_id).source, row.source)
    return Dossier(
        attempt,
        session.get_one(Enrolment, attempt.enrolment_id),
        result,
        standing,
        scored,
        session.get(TaskText, (key, attempt.task_version)),
        row,
        report,
        change,
        session.get(ReviewRequest, attempt.id),
        adjustments.find(session, assignment.id, attempt.enrolment_id),
        regrades.earlier_results(session, attempt) if member.may("view") else [],
    )


def _change(before: str, after: str) -> list[str] | None:
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) > _MOST_LINES_COMPARED:
        return None
    return list(difflib.unified_diff(old, new, lineterm=""))[2:]
