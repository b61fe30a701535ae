"""Grading an item's attempts again. Nothing counts until an instructor has seen it and agreed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session, aliased

from app.accounts.refusals import Conflict
from app.classes import attempts, history, observations, scores
from app.classes.catalogue import Task, offers, version_of
from app.classes.members import Member
from app.content.checks import grade_check
from app.content.models import Check, Course, Exercise
from app.db.class_tables import Assignment, Item
from app.db.database import rows_changed
from app.db.grade_tables import Attempt, Regrade, RegradeResult, RegradeState, TaskText
from app.db.tables import Submission
from app.grading.report import Report


@dataclass(frozen=True, slots=True)
class Progress:
    pending: int = 0
    done: int = 0
    kept: int = 0  # could not be graded again, and so keep their marks

    @property
    def total(self) -> int:
        return self.pending + self.done + self.kept


class Moved(NamedTuple):
    enrolment_id: int
    before: float | None
    after: float | None


def start(session: Session, member: Member, item: Item, task: Task) -> Regrade:
    scores.lock_seats(session, member.classroom.id)
    if session.scalar(select(Regrade.id).filter_by(item_id=item.id, state="open")):
        raise Conflict("A regrade of this item is under way. Apply or discard it first.")
    regrade = Regrade(item_id=item.id, version=version_of(task), author_id=member.user.id)
    session.add(regrade)
    session.flush()
    rows, choices = [], _choices(session, item.id, task)
    for attempt_id in session.scalars(select(Attempt.id).filter_by(item_id=item.id)):
        row: dict[str, object] = {"regrade_id": regrade.id, "attempt_id": attempt_id}
        if isinstance(task, Check):
            row |= {"state": "done", "marks": float(grade_check(task, choices[attempt_id]))}
        rows.append(row)
    if not rows:
        raise Conflict("Nobody has attempted this yet, so there is nothing to regrade.")
    session.execute(insert(RegradeResult), rows)
    return regrade


def unfinished(session: Session) -> list[int]:
    waiting = select(RegradeResult).filter_by(regrade_id=Regrade.id, state="pending").exists()
    return list(session.scalars(select(Regrade.id).filter_by(state="open").where(waiting)))


def next_submission(session: Session, regrade_id: int) -> tuple[int, Submission] | None:
    """With the id of its attempt. None once the regrade has finished or been discarded."""
    row = session.execute(
        select(Attempt.id, Submission)
        .join(Submission, Submission.id == Attempt.submission_id)
        .join(RegradeResult, RegradeResult.attempt_id == Attempt.id)
        .join(Regrade, Regrade.id == RegradeResult.regrade_id)
        .where(Regrade.id == regrade_id, Regrade.state == "open", RegradeResult.state == "pending")
        .limit(1)
    ).first()
    return None if row is None else (row[0], row[1])


def store_result(
    session: Session, regrade_id: int, attempt_id: int, report: Report, exercise: Exercise | None
) -> None:
    waiting = update(RegradeResult).filter_by(
        regrade_id=regrade_id, attempt_id=attempt_id, state="pending"
    )
    if exercise is None or not report.uses_attempt:
        session.execute(waiting.values(state="kept"))
        return
    marks, label_marks = attempts.marks_of(report, exercise)
    done = {"marks": marks, "label_marks": label_marks, "report_json": report.model_dump_json()}
    session.execute(waiting.values(state="done", **done))


def progress(session: Session, regrade: Regrade) -> Progress:
    counts = select(RegradeResult.state, func.count()).filter_by(regrade_id=regrade.id)
    return Progress(**dict(session.execute(counts.group_by("state")).all()))


def of_assignment(session: Session, assignment: Assignment) -> list[Regrade]:
    theirs = select(Regrade).join(Item).filter_by(assignment_id=assignment.id)
    return list(session.scalars(theirs.where(Regrade.state != "discarded").order_by(Regrade.id)))


def outdated(session: Session, assignment: Assignment, course: Course) -> set[int]:
    """The items that have changed since some attempt at them was marked."""
    marked_by = select(Attempt.item_id, Attempt.marked_version).filter_by(state="graded").distinct()
    current = {key: version_of(offer.task) for key, offer in offers(course).items()}
    keys = {item.id: item.key for item in assignment.items}
    return {
        item_id
        for item_id, version in session.execute(marked_by.where(Attempt.item_id.in_(keys)))
        if current.get(keys[item_id], version) != version
    }


def faulted(session: Session, assignment: Assignment) -> set[int]:
    """The items at which we failed to grade someone's latest attempt."""
    later = aliased(Attempt)
    followed = select(later.id).where(
        later.item_id == Attempt.item_id,
        later.enrolment_id == Attempt.enrolment_id,
        later.id > Attempt.id,
    )
    faults = select(Attempt.item_id).filter_by(state="fault").where(~followed.exists())
    return set(session.scalars(faults.where(Attempt.item_id.in_([x.id for x in assignment.items]))))


def earlier_results(session: Session, attempt: Attempt) -> list[tuple[Regrade, RegradeResult]]:
    """What the attempt had before each regrade that was applied."""
    rows = session.execute(
        select(Regrade, RegradeResult)
        .join(RegradeResult)
        .where(RegradeResult.attempt_id == attempt.id, RegradeResult.state == "done")
        .where(Regrade.state == "applied")
        .order_by(Regrade.id)
    )
    return [(regrade, result) for regrade, result in rows]


def preview(session: Session, regrade: Regrade, assignment: Assignment) -> list[Moved]:
    if regrade.state != "open":
        return [Moved(*each) for each in regrade.moved]
    columns = (RegradeResult.attempt_id, RegradeResult.marks, RegradeResult.label_marks)
    done = session.execute(select(*columns).filter_by(regrade_id=regrade.id, state="done"))
    supposing = {attempt_id: (marks, label_marks) for attempt_id, marks, label_marks in done}
    before = scores.earned(session, assignment.id)
    return _moves(before, scores.earned(session, assignment.id, supposing))


def apply(
    session: Session, member: Member, regrade: Regrade, assignment: Assignment, task: Task
) -> None:
    scores.lock_seats(session, member.classroom.id)
    _end(session, regrade, "applied")
    if progress(session, regrade).pending:
        raise Conflict("The regrade has not finished yet.")
    if version_of(task) != regrade.version:
        raise Conflict("The item has changed again since this began. Discard it, and regrade anew.")
    before, seen = scores.earned(session, assignment.id), {}
    choices = _choices(session, regrade.item_id, task)
    for result, attempt, row in session.execute(
        select(RegradeResult, Attempt, Submission)
        .join(Attempt, Attempt.id == RegradeResult.attempt_id)
        .outerjoin(Submission, Submission.id == Attempt.submission_id)
        .where(RegradeResult.regrade_id == regrade.id, RegradeResult.state == "done")
    ).all():
        if attempt.state == "pending":
            raise Conflict("An attempt is still waiting for its first grade. Try again shortly.")
        seen[attempt.id] = _swap(result, attempt, row, task, choices.get(attempt.id, []))
    observations.store(session, seen)
    after = scores.refresh(session, assignment)
    attempts.restate(session, (each.of_item(regrade.item_id) for each in after.values()))
    moved = _moves(before, {key: each.earned for key, each in after.items()})
    session.execute(update(Regrade).filter_by(id=regrade.id).values(moved=moved))
    title = session.get_one(Item, regrade.item_id).title
    history.record(session, member, f"Applied a regrade of “{title}”.", assignment.id)
    for each in moved:
        old, new = ("nothing" if x is None else f"{x:g}" for x in (each.before, each.after))
        text = f"A regrade of “{title}” changed the points earned from {old} to {new}."
        history.record(session, member, text, assignment.id, each.enrolment_id)


def discard(session: Session, regrade: Regrade) -> None:
    _end(session, regrade, "discarded")


def _end(session: Session, regrade: Regrade, state: RegradeState) -> None:
    still_open = update(Regrade).filter_by(id=regrade.id, state="open")
    if not rows_changed(session, still_open.values(state=state)):
        raise Conflict("This regrade has already been applied or discarded.")


def _moves(before: Mapping[int, float | None], after: Mapping[int, float | None]) -> list[Moved]:
    return [
        Moved(key, old, after[key]) for key, old in before.items() if after.get(key, old) != old
    ]


def _choices(session: Session, item_id: int, task: Task) -> dict[int, list[int]]:
    """By attempt, where the options that were chosen stand in the check as it is now."""
    if not isinstance(task, Check):
        return {}
    rows = session.execute(
        select(Attempt.id, Attempt.chosen, TaskText.options)
        .join(Item, Item.id == Attempt.item_id)
        .join(TaskText, (TaskText.key == Item.key) & (TaskText.version == Attempt.task_version))
        .where(Item.id == item_id)
    )
    present = [option.html for option in task.options]
    return {key: [_place(at, then, present) for at in chosen or ()] for key, chosen, then in rows}


def _place(at: int, then: list[str], present: list[str]) -> int:
    """An option is known by its words, or by its place if it was reworded. -1 if it is gone."""
    if present[at : at + 1] == [then[at]]:
        return at
    if then[at] in present:
        return present.index(then[at])
    return at if at < len(present) and present[at] not in then else -1


def _swap(
    result: RegradeResult, attempt: Attempt, row: Submission | None, task: Task, chosen: list[int]
) -> Iterator[observations.Seen]:
    """Gives what the attempt shows under its new result."""
    attempt.state, attempt.marked_version = "graded", version_of(task)
    attempt.marks, result.marks = result.marks, attempt.marks
    attempt.label_marks, result.label_marks = result.label_marks, attempt.label_marks
    if isinstance(task, Check):
        return observations.in_choice(task, chosen)
    assert row is not None
    report = Report.model_validate_json(result.report_json or "")
    row.report_json, result.report_json = result.report_json, row.report_json
    row.verdict, row.score, row.uses_attempt = report.verdict, report.score, True
    row.exercise_version = task.version
    return observations.in_report(report, task)
