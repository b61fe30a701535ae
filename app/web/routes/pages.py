"""The pages that a learner reads."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.progress import checks
from app.progress.overview import course_progress, exercise_ids
from app.web import editors
from app.web.rendering import render
from app.web.services import Db, Site, ThisExercise, ThisLesson, Visitor

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(request: Request, site: Site, user: Visitor, db: Db) -> HTMLResponse:
    return render(request, "home.html", user, progress=course_progress(db, user, site.course))


@router.get("/lessons/{lesson_id}")
def lesson_page(
    request: Request, site: Site, lesson: ThisLesson, user: Visitor, db: Db
) -> HTMLResponse:
    lessons = site.course.lessons
    answers = checks.earlier_feedback(db, user, lesson)
    return render(
        request,
        "lesson.html",
        user,
        lesson=lesson,
        previous=next((x for x in reversed(lessons) if x.number < lesson.number), None),
        following=next((x for x in lessons if x.number > lesson.number), None),
        examples=editors.for_examples(site.course, lesson),
        answers={check_id: answer.model_dump() for check_id, answer in answers.items()},
        workspaces={
            key: editors.for_exercise(db, user, site.course.exercises[key])
            for key in exercise_ids(lesson)
        },
    )


@router.get("/exercises/{exercise_id}")
def exercise_page(
    request: Request, site: Site, exercise: ThisExercise, user: Visitor, db: Db
) -> HTMLResponse:
    return render(
        request,
        "exercise.html",
        user,
        exercise=exercise,
        lesson=next((x for x in site.course.lessons if exercise.id in exercise_ids(x)), None),
        workspace=editors.for_exercise(db, user, exercise),
    )


@router.get("/playground")
def playground_page(request: Request, site: Site, user: Visitor, db: Db) -> HTMLResponse:
    workspace = editors.for_playground(db, user, site.course)
    return render(request, "playground.html", user, workspace=workspace)
