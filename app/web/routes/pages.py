"""The pages that a learner reads."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.progress import checks
from app.progress.overview import course_progress
from app.progress.resume import place_to_continue
from app.progress.review import review_for
from app.web import editors
from app.web.rendering import render
from app.web.routes import reference, review
from app.web.services import Site, ThisExercise, ThisLesson, Visitor

router = APIRouter()
router.include_router(reference.router)
router.include_router(review.router)


@router.get("/", include_in_schema=False)
def home(request: Request, site: Site, user: Visitor) -> HTMLResponse:
    with site.database() as session:
        progress = course_progress(session, user, site.course)
        place = place_to_continue(session, user, progress)
        to_review = review_for(session, user, site.course).count
    return render(request, "home.html", user, progress=progress, place=place, to_review=to_review)


@router.get("/lessons/{lesson_id}", include_in_schema=False)
def lesson_page(request: Request, site: Site, lesson: ThisLesson, user: Visitor) -> HTMLResponse:
    lessons = site.course.lessons
    with site.database() as session:
        answers = checks.earlier_feedback(session, user, lesson)
        exercises = [site.course.exercises[key] for key in lesson.exercise_ids]
        workspaces = editors.for_exercises(session, user, exercises)
    return render(
        request,
        "lesson.html",
        user,
        lesson=lesson,
        previous=next((x for x in reversed(lessons) if x.number < lesson.number), None),
        following=next((x for x in lessons if x.number > lesson.number), None),
        examples=editors.for_examples(site.course, lesson),
        answers={check_id: answer.model_dump() for check_id, answer in answers.items()},
        workspaces=workspaces,
    )


@router.get("/exercises/{exercise_id}", include_in_schema=False)
def exercise_page(
    request: Request, site: Site, exercise: ThisExercise, user: Visitor
) -> HTMLResponse:
    lesson = next((x for x in site.course.lessons if exercise.id in x.exercise_ids), None)
    before, after = _neighbours(lesson.exercise_ids, exercise.id) if lesson else ("", "")
    with site.database() as session:
        workspace = editors.for_exercise(session, user, exercise)
    return render(
        request,
        "exercise.html",
        user,
        exercise=exercise,
        lesson=lesson,
        workspace=workspace,
        previous=site.course.exercises.get(before),
        following=site.course.exercises.get(after),
    )


@router.get("/playground", include_in_schema=False)
def playground_page(request: Request, site: Site, user: Visitor) -> HTMLResponse:
    with site.database() as session:
        workspace = editors.for_playground(session, user, site.course)
    return render(request, "playground.html", user, workspace=workspace)


def _neighbours(ids: list[str], middle: str) -> tuple[str, str]:
    """Empty at either end."""
    padded = ["", *ids, ""]
    position = padded.index(middle)
    return padded[position - 1], padded[position + 1]
