"""What an attempt shows about a learner's understanding, in a form that can be counted."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, delete, insert
from sqlalchemy.orm import Session

from app.accounts.people import one_line
from app.classes.catalogue import plain_text
from app.content.models import Check, Exercise
from app.db.grade_tables import Observation
from app.grading.report import Report

Seen = tuple[str, str]  # a kind, and what it was about

MISTAKES = {
    "known": "Mistakes that the author foresaw",
    "error": "Code that raised an error",
    "shape": "Wrong columns, types or order",
    "rows": "Wrong rows on the visible data",
    "hidden": "Right on the visible data only",
    "plan": "Plan requirements not met",
    "limit": "Over a limit",
    "refused": "Not allowed",
}


def in_report(report: Report, exercise: Exercise) -> Iterator[Seen]:
    for step in report.steps:
        if step.label and len(step.accepted) == 1:
            yield "labelled", f"{step.kind} {step.op}"
            if not step.labelled_right:
                yield "mislabelled", f"{step.kind} {step.op}"
    foreseen = {wrong.message for wrong in exercise.wrong_answers}
    failed = [case for case in report.cases if not case.passed]
    if known := [each.message for each in report.warnings if each.message in foreseen]:
        yield "known", known[0]
    elif report.error and report.verdict in MISTAKES:
        yield report.verdict, report.error.message.partition("\n")[0]
    elif failed and failed[0].hidden:
        yield from (("hidden", case.description) for case in failed)
    elif failed and (failed[0].missing or failed[0].extra):
        yield "rows", (failed[0].diff and failed[0].diff.pattern) or "Rows are missing or differ."
    elif failed:
        yield "shape", failed[0].message or ""
    yield from (("plan", each.description) for each in report.requirements if not each.met)


def in_choice(check: Check, chosen: Collection[int]) -> Iterator[Seen]:
    for index, option in enumerate(check.options):
        if (index in chosen) != option.correct:
            words = plain_text(option.html) or f"Option {index + 1}"
            if check.kind == "classify":
                yield "option", f"Called {'narrow' if option.correct else 'wide'}: {words}"
            elif not option.correct:
                yield "option", words
            elif check.kind == "multiple":
                yield "option", f"Left out: {words}"


def store(session: Session, seen: Mapping[int, Iterator[Seen]]) -> None:
    """By attempt id. They take the place of those that each attempt had."""
    rows = [
        {"attempt_id": attempt_id, "kind": kind, "detail": detail}
        for attempt_id, each in seen.items()
        for kind, detail in {(kind, one_line(detail)[:240]) for kind, detail in each}
    ]
    former = delete(Observation).filter_by(attempt_id=bindparam("key"))
    for statement, values in (
        (former, [{"key": key} for key in seen]),
        (insert(Observation), rows),
    ):
        if values:
            session.connection().execute(statement, values)
