"""Hints one at a time, and then the model solution. A page gets only what has been opened."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.classes.withholding import Withheld, withheld_from
from app.content.markdown import highlight
from app.content.models import Exercise, Language
from app.db.database import upsert
from app.db.help_table import HelpTaken
from app.db.tables import Submission, User


class NotYet(Exception):
    """The learner has not earned this."""


class Hints(BaseModel):
    opened: tuple[str, ...]  # HTML
    total: int
    # An assignment may keep the solution back, or hand it to all of its learners.
    solution: Literal["earned", "withheld", "released"] = "earned"


class Solution(BaseModel):
    sources: dict[Language, str]
    sources_html: dict[Language, str]
    explanation_html: str


def opened(session: Session, user: User | None, exercise: Exercise) -> Hints:
    taken = taken_by_exercise(session, user, [exercise.id])
    return shown(exercise, taken, withheld_from(session, user, exercise.id))


def taken_by_exercise(session: Session, user: User | None, ids: Sequence[str]) -> dict[str, int]:
    if user is None:
        return {}
    theirs = select(HelpTaken).filter_by(user_id=user.id).where(HelpTaken.exercise_id.in_(ids))
    return {each.exercise_id: each.hints for each in session.scalars(theirs)}


def shown(exercise: Exercise, taken: Mapping[str, int], withheld: Withheld) -> Hints:
    key = exercise.id
    offered = () if key in withheld.hints else exercise.hints
    hints = Hints(opened=offered[: taken.get(key, 0)], total=len(offered))
    if key in withheld.assigned:
        hints.solution = "withheld" if key in withheld.solutions else "released"
    return hints


def open_hint(session: Session, user: User, exercise: Exercise, number: int) -> Hints:
    """By number, from 1, so that a double click opens only one."""
    hints = opened(session, user, exercise)
    count = len(hints.opened)
    if not hints.total:
        raise NotYet("An assignment has not released these hints yet.")
    if number > count + 1:
        raise NotYet("Open the hints in order.")
    if number > count:
        upsert(session, HelpTaken, {"user_id": user.id, "exercise_id": exercise.id}, hints=number)
    return hints.model_copy(update={"opened": exercise.hints[: max(count, number)]})


def open_solution(session: Session, user: User, exercise: Exercise) -> Solution:
    hints = opened(session, user, exercise)
    if hints.solution == "withheld":
        raise NotYet("An assignment has not released this solution yet.")
    if not _has_passed(session, user, exercise):
        if hints.solution == "earned" and not 0 < hints.total == len(hints.opened):
            raise NotYet("The solution opens once you have passed, or after the last hint.")
        upsert(session, HelpTaken, {"user_id": user.id, "exercise_id": exercise.id}, solution=True)
    sources = dict(exercise.solutions)
    return Solution(
        sources=sources,
        sources_html={language: highlight(code, language) for language, code in sources.items()},
        explanation_html=exercise.explanation_html,
    )


def _has_passed(session: Session, user: User, exercise: Exercise) -> bool:
    passes = exists().where(
        Submission.user_id == user.id,
        Submission.exercise_id == exercise.id,
        Submission.verdict == "passed",
    )
    return bool(session.scalar(select(passes)))
