"""Answers to knowledge checks, and what an answer earns the right to see."""

from collections.abc import Collection

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes.withholding import check_key, withheld_from
from app.content.checks import grade_check
from app.content.models import Check, Lesson
from app.db.database import upsert
from app.db.tables import CheckAnswer, User, now


class OptionFeedback(BaseModel):
    index: int
    correct: bool
    explanation_html: str


class Feedback(BaseModel):
    correct: bool
    chosen: list[int]
    options: list[OptionFeedback]


def feedback_for(check: Check, chosen: Collection[int]) -> Feedback:
    """After a wrong choice only the chosen options are explained, so a second try still counts."""
    correct = grade_check(check, chosen)
    classify = check.kind == "classify"
    options = [
        OptionFeedback(
            index=index,
            correct=option.correct == (index in chosen) if classify else option.correct,
            explanation_html=option.explanation_html,
        )
        for index, option in enumerate(check.options)
        if correct or classify or index in chosen
    ]
    return Feedback(correct=correct, chosen=sorted(chosen), options=options)


def record(session: Session, user: User, lesson: Lesson, check: Check, answer: Feedback) -> None:
    key = {"user_id": user.id, "lesson_id": lesson.id, "check_id": check.id}
    upsert(
        session, CheckAnswer, key, chosen=answer.chosen, correct=answer.correct, answered_at=now()
    )


def checks_in(lesson: Lesson) -> dict[str, Check]:
    return {block.id: block for block in lesson.blocks if isinstance(block, Check)}


def earlier_feedback(session: Session, user: User | None, lesson: Lesson) -> dict[str, Feedback]:
    """By check id, for those that this learner has answered and no assignment withholds."""
    if user is None:
        return {}
    checks, hides = checks_in(lesson), withheld_from(session, user).hides
    answers = session.scalars(
        select(CheckAnswer).filter_by(user_id=user.id, lesson_id=lesson.id)
    ).all()
    return {
        answer.check_id: feedback_for(checks[answer.check_id], answer.chosen)
        for answer in answers
        if answer.check_id in checks and not hides(check_key(lesson.id, answer.check_id))
    }
