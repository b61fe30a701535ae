"""A learner's drafts, bookmark, snippets, hints and answers to knowledge checks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Path

from app.classes.withholding import check_key, withheld_from
from app.db.tables import User
from app.jobs.admission import check_size
from app.progress import checks, drafts, hints, resume, snippets
from app.web.bodies import CheckBody, Code, LabelledCode, SnippetBody
from app.web.services import (
    Learner,
    Site,
    ThisExercise,
    ThisLesson,
    Visitor,
    found,
    learner_if_allowed,
)
from app.web.vocabulary import Word, vocabulary

router = APIRouter(prefix="/api")


class ListedSnippet(SnippetBody):
    id: int


@router.put("/exercises/{exercise_id}/draft", status_code=204)
def save_exercise_draft(
    site: Site, exercise: ThisExercise, user: Learner, body: LabelledCode
) -> None:
    check_size(site.settings.limits, body.program())
    place = drafts.exercise_place(exercise.id)
    with site.database.begin() as session:
        drafts.save(session, user, place, body.language, body.source, body.labels)


@router.put("/playground/draft", status_code=204)
def save_playground_draft(site: Site, user: Learner, body: Code) -> None:
    check_size(site.settings.limits, body.program())
    with site.database.begin() as session:
        drafts.save(session, user, drafts.PLAYGROUND, body.language, body.source, {})


@router.put("/lessons/{lesson_id}/bookmark", status_code=204)
def save_bookmark(
    site: Site, lesson: ThisLesson, user: Learner, anchor: Annotated[str, Body(embed=True)]
) -> None:
    if anchor not in resume.anchors_in(lesson):
        raise HTTPException(422, "This lesson has no such section.")
    with site.database.begin() as session:
        resume.save_bookmark(session, user, lesson, anchor)


@router.post("/exercises/{exercise_id}/hints/{number}")
def open_hint(site: Site, exercise: ThisExercise, user: Learner, number: int) -> hints.Hints:
    if not 1 <= number <= len(exercise.hints):
        raise HTTPException(404, "There is no such hint.")
    with _forbidden_until_earned(), site.database.begin() as session:
        return hints.open_hint(session, user, exercise, number)


@router.post("/exercises/{exercise_id}/solution")
def open_solution(site: Site, exercise: ThisExercise, user: Learner) -> hints.Solution:
    with _forbidden_until_earned(), site.database.begin() as session:
        return hints.open_solution(session, user, exercise)


@contextmanager
def _forbidden_until_earned() -> Iterator[None]:
    try:
        yield
    except hints.NotYet as reason:
        raise HTTPException(403, str(reason)) from None


@router.get("/snippets")
def list_snippets(site: Site, user: Visitor) -> list[ListedSnippet]:
    with site.database() as session:
        rows = snippets.by_name(session, user)
    return [ListedSnippet.model_validate(row, from_attributes=True) for row in rows]


@router.post("/snippets", status_code=204)
def save_snippet(site: Site, user: Learner, body: SnippetBody) -> None:
    check_size(site.settings.limits, body.program())
    with site.database.begin() as session:
        snippets.save(session, user, body.name, body.language, body.source)


@router.delete("/snippets/{snippet_id}", status_code=204)
def delete_snippet(
    site: Site, user: Learner, snippet_id: Annotated[int, Path(ge=0, lt=2**63)]
) -> None:
    with site.database.begin() as session:
        deleted = snippets.delete(session, user, snippet_id)
    if not deleted:
        raise HTTPException(404, "There is no such snippet.")


@router.post("/lessons/{lesson_id}/checks/{check_id}")
def answer_check(
    site: Site,
    lesson: ThisLesson,
    check_id: str,
    user: Annotated[User | None, Depends(learner_if_allowed)],
    body: CheckBody,
) -> checks.Feedback:
    """Anyone may answer. The answer is kept for those who may save work."""
    check = found(checks.checks_in(lesson).get(check_id), "knowledge check")
    body.require_options(len(check.options))
    feedback = checks.feedback_for(check, body.chosen)
    if user is not None:
        with site.database.begin() as session:
            key = check_key(lesson.id, check.id)
            withheld_from(session, user, key).refuse_practice(key)
            checks.record(session, user, lesson, check, feedback)
    return feedback


@router.get("/vocabulary")
def completion_vocabulary() -> dict[str, list[Word]]:
    return vocabulary()
