"""The API behind the authoring pages. It is for the owner and instructors alone."""

import tempfile
from pathlib import Path
from typing import Any

import anyio
from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool

from app.authoring import archive, course_files, starts
from app.authoring.cases import Files
from app.authoring.draft import digest_of
from app.authoring.refusal import NotPossible
from app.authoring.review import Review, ReviewRequest
from app.authoring.uploads import DataChoice
from app.content.models import ExerciseKind
from app.grading.views import table_view
from app.web.services import Site, found, require_author

router = APIRouter(
    prefix="/api/author", dependencies=[Depends(require_author)], include_in_schema=False
)

LARGEST_EDITED_KB = 200
_ROWS_SHOWN = 8


class _Body(BaseModel):
    # A length rule also makes pydantic refuse lone surrogates, which cannot be stored.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class FileText(_Body):
    text: str | None  # None when it is too large to edit, or is not text
    digest: str | None = None  # in a save: of the text that it replaces


class NewLesson(_Body):
    id: str


class NewExercise(NewLesson):
    kind: ExerciseKind = "write"
    data: DataChoice | None = None


class NewDataset(_Body):
    data: DataChoice
    exercise: str | None = None  # by default, the whole course can read it


@router.get("/files/{name:path}")
def read_file(site: Site, name: str) -> FileText:
    path = course_files.path_in(site.studio.draft.root, name)
    if not path.is_file():
        raise HTTPException(404, "There is no such file.")
    if path.stat().st_size > LARGEST_EDITED_KB * 1024:
        return FileText(text=None)
    content = path.read_bytes()
    try:
        return FileText(text=content.decode("utf-8-sig"), digest=digest_of(content))
    except UnicodeDecodeError:
        return FileText(text=None)


@router.put("/files/{name:path}")
def save_file(site: Site, name: str, body: FileText) -> dict[str, str]:
    return {"digest": site.studio.draft.save(name, body.text or "", body.digest)}


@router.delete("/files/{place:path}", status_code=204)
def remove_files(site: Site, place: str) -> None:
    if place == course_files.SETTINGS:
        raise NotPossible(f"A course needs its {place}.")
    site.studio.draft.remove(place)


@router.delete("/draft", status_code=204)
def discard_draft(site: Site) -> None:
    site.studio.reviewer.stop()
    site.studio.draft.discard()


@router.post("/lessons")
def add_lesson(site: Site, body: NewLesson) -> dict[str, str]:
    site.studio.draft.catch_up()
    files = starts.lesson_files(site.studio.draft.root, body.id)
    return _add(site, files, next(iter(files)))


@router.post("/exercises")
def add_exercise(site: Site, body: NewExercise) -> dict[str, str]:
    if body.data is None:
        files = starts.exercise_files(body.id, body.kind)
    else:
        data = site.studio.uploads.read(body.data)
        files = starts.exercise_files(body.id, body.kind, body.data.table, data)
    return _add(site, files, f"exercises/{body.id}", uploaded=body.data is not None)


@router.post("/datasets")
def add_dataset(site: Site, body: NewDataset) -> dict[str, str]:
    files = starts.shared_dataset_files(body.data.table, site.studio.uploads.read(body.data))
    if body.exercise is None:
        return _add(site, files, "datasets", uploaded=True)
    found(site.studio.draft.files_at(place := f"exercises/{body.exercise}") or None, "exercise")
    return _add(site, {f"{place}/{name}": x for name, x in files.items()}, place, uploaded=True)


def _add(site: Site, files: Files, place: str, *, uploaded: bool = False) -> dict[str, str]:
    draft = site.studio.draft
    with draft.lock:
        draft.catch_up()
        starts.refuse_to_overwrite(draft.root, files)
        draft.write(files)
    if uploaded:
        site.studio.uploads.clear()
    return {"place": place}


@router.put("/uploads/data/{name}")
async def upload_data(request: Request, site: Site, name: str) -> dict[str, str]:
    await _receive(request, await run_in_threadpool(site.studio.uploads.make_room, name))
    return {"table": starts.table_name(name)}


@router.post("/schema")
def propose_schema(site: Site, body: DataChoice) -> dict[str, Any]:
    data = site.studio.uploads.read(body)
    rows = None if data.problems else table_view(data.rows, _ROWS_SHOWN)
    return {"columns": data.columns, "problems": data.problems, "rows": rows}


@router.put("/uploads/course", status_code=204)
async def import_course(request: Request, site: Site) -> None:
    with tempfile.TemporaryDirectory(dir=site.settings.data_dir) as scratch:
        file, folder = Path(scratch, "course.zip"), Path(scratch, "course").resolve()
        await _receive(request, file)
        await run_in_threadpool(archive.unpack, file, folder)
        await run_in_threadpool(site.studio.draft.replace_with, folder)


async def _receive(request: Request, path: Path) -> None:
    try:
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException:
        path.unlink(missing_ok=True)  # half a file would be read as a shorter table
        raise


@router.post("/check")
def start_check(site: Site, body: ReviewRequest) -> dict[str, Any]:
    return _status(site.studio.reviewer.start(body))


@router.get("/check")
def show_check(site: Site) -> dict[str, Any]:
    review = found(site.studio.reviewer.latest, "check")
    review.finished.wait(0.5)
    return _status(review)


@router.delete("/check", status_code=204)
def cancel_check(site: Site) -> None:
    site.studio.reviewer.stop()


def _status(review: Review) -> dict[str, Any]:
    finished = review.finished.is_set()
    return {
        "finished": finished,
        "done": review.done,
        "total": review.total,
        "published": review.published,
        "failure": review.failure,
        "findings": review.findings.as_json() if finished and review.findings else None,
    }
