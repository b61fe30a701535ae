"""A stored report as its learner may see it now."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes import scores
from app.classes.scoring import AttemptScore
from app.classes.withholding import Withheld, withheld_from
from app.db.class_tables import Item
from app.db.grade_tables import Attempt
from app.db.tables import Submission, User
from app.grading.report import Report


class ShownReport(Report):
    note: str | None = None  # what an assignment has changed or left out
    withheld: bool = False  # kinds are left out, so there is no X-ray either


def shown_report(session: Session, row: Submission, report: Report) -> Report:
    withheld = withheld_from(session, session.get(User, row.user_id), row.exercise_id)
    found = session.execute(
        select(Attempt, Item.assignment_id).join(Item).where(Attempt.submission_id == row.id)
    ).first()
    if found is None:
        return disclosed(report, row.exercise_id, withheld, None)
    attempt, assignment_id = found
    result = scores.compute_one(session, assignment_id, attempt.enrolment_id)
    scored = result.of_attempt(attempt.id)
    return disclosed(report, row.exercise_id, withheld, scored)


def disclosed(report: Report, key: str, withheld: Withheld, scored: AttemptScore | None) -> Report:
    report = report.without_kinds()
    if scored is None and not withheld.hides(key):
        return report
    notes, changes = [], dict[str, object]()
    labelled = [step for step in report.steps if step.label]
    # Even with feedback at once, kinds wait for the attempt that fixes the label marks.
    unmarked = key in withheld.open and bool(labelled) and not (scored and report.output_ok)
    if scored and scored.labels_from is not None:
        changes |= {"score": scored.share, "verdict": "passed" if scored.share == 1 else "failed"}
        notes.append(f"Your label marks were fixed by attempt {scored.labels_from}.")
    elif scored and labelled and report.output_ok:
        right = sum(step.labelled_right for step in labelled)
        notes.append(f"Labels right: {right} of {len(labelled)}.")
        if right < len(labelled) and not scored.attempt.free:
            notes.append("This attempt fixes your label marks, so changing them earns nothing.")
    elif scored and labelled and report.cases:
        notes.append("Your labels are marked once your output is right.")
    elif scored and report.verdict == "platform_fault":
        notes.append("Submit the same answer again, and it keeps this time of acceptance.")
    if key in withheld.feedback or unmarked:
        blank = {"kind": None, "accepted": (), "reason": None}
        steps = tuple(step.model_copy(update=blank) for step in report.steps)
        changes |= {"steps": steps, "withheld": True}
    if key in withheld.feedback and report.cases:
        notes.append("Kinds, counterexamples and the X-ray open when feedback is released.")
        if report.counterexample:
            # Those about a line were drawn from the counterexample's rows.
            warnings = tuple(each for each in report.warnings if each.line is None)
            changes |= {"counterexample": None, "warnings": warnings}
    return ShownReport.model_validate(dict(report) | changes | {"note": " ".join(notes) or None})
