"""The pages on which the owner and instructors edit the course."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from app.authoring import archive
from app.authoring.uploads import MOST_UPLOAD_MB
from app.content.markdown import highlight
from app.content.models import Course, Generator
from app.content.rows.reader import FORMATS
from app.grading.views import table_view
from app.web.rendering import render
from app.web.services import Author, Site, found

router = APIRouter(include_in_schema=False)

_UPLOADS = {"most_mb": MOST_UPLOAD_MB, "suffixes": ",".join(FORMATS)}
_FIRST_TABS = ("task.md", "exercise.toml", "solution.py", "starter.py", "solution.sql")
_ROWS_SHOWN = 12


@router.get("/author")
def overview(request: Request, site: Site, user: Author) -> HTMLResponse:
    draft = site.studio.draft
    reading, changes = draft.read(), draft.changes()
    titles = {article.file: article.title for article in reading.course.articles} | {
        f"exercises/{name}": exercise.title for name, exercise in reading.course.exercises.items()
    }
    changed, present = set(map(_place_of, changes)), set(map(_place_of, draft.files()))
    broken = {_place_of(problem.file) for problem in reading.problems}
    places = {
        name: {
            "title": titles.get(name, name.partition("/")[2]),
            "changed": name in changed,
            "broken": name in broken,
            "deleted": name not in present,
        }
        for name in sorted(present | changed)
    }
    return render(
        request,
        "authoring/overview.html",
        user,
        draft=reading.course,
        problems=list(map(asdict, reading.problems)),
        folder=list(map(asdict, site.studio.live.source.problems)),
        own_copy=not site.settings.course_dir and site.studio.live.record.read().live_version,
        changes=changes,
        places=places,
        uploads=_UPLOADS,
        checking=site.studio.reviewer.log.is_running(),
    )


@router.get("/author/edit/{place:path}")
def editor(request: Request, site: Site, user: Author, place: str) -> HTMLResponse:
    files = found(site.studio.draft.files_at(place) or None, "lesson or exercise")
    first = [name for tab in _FIRST_TABS if (name := f"{place}/{tab}") in files]
    files = [*first, *sorted(set(files) - set(first), key=lambda name: (name.count("/"), name))]
    return render(
        request,
        "authoring/editor.html",
        user,
        place=place,
        files=files,
        uploads=_UPLOADS,
        checking=site.studio.reviewer.log.is_running(),
    )


@router.get("/api/author/preview/{place:path}")
def preview(request: Request, site: Site, user: Author, place: str) -> dict[str, Any]:
    reading = site.studio.draft.read()
    problems = [problem for problem in reading.problems if _place_of(problem.file) == place]
    shown = _shown_at(place, reading.course)
    page = render(request, "authoring/preview.html", user, highlight=highlight, **shown)
    part = None if place.startswith("reference/") else shown["lesson"] or shown["exercise"]
    return {
        "html": None if problems else bytes(page.body).decode(),
        "problems": problems,
        "trial": part and f"/{place.partition('/')[0]}/{part.id}.draft",
    }


@router.get("/author/course.zip")
def export_course(site: Site, _user: Author) -> Response:
    content = archive.pack(site.studio.draft.exported())
    headers = {"Content-Disposition": 'attachment; filename="course.zip"'}
    return Response(content, media_type="application/zip", headers=headers)


def _place_of(file: str) -> str:
    """What is edited together: a lesson, an exercise, an entry, the datasets or the settings."""
    parts = file.split("/")
    return "/".join(parts[: 2 if parts[0] in ("lessons", "exercises", "reference") else 1])


def _shown_at(place: str, course: Course) -> dict[str, Any]:
    exercise = course.exercises.get(place.removeprefix("exercises/")) if "/" in place else None
    tables, case = course.tables if place == "datasets" else (), course.playground
    if exercise:
        tables, case = exercise.tables, exercise.visible_case
    return {
        "draft": course,
        "lesson": next((each for each in course.articles if each.file == place), None),
        "exercise": exercise,
        "tables": [
            (table, table_view(rows, _ROWS_SHOWN))
            for table in tables
            if not isinstance(rows := case.rows[table.name], Generator)
        ],
        "files": sorted(case.files) if exercise or place == "datasets" else [],
    }
