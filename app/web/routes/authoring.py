"""The API behind the authoring pages. It is for the owner and instructors alone."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool

from app.authoring import archive, built_in, course_files, starts
from app.authoring.cases import Files
from app.authoring.refusal import NotPossible
from app.authoring.review import ReviewRequest
from app.authoring.review_log import Progress
from app.authoring.uploads import DataChoice
from app.content.models import ExerciseKind
from app.db.tables import User
from app.grading.views import table_view
from app.web.services import Author, Site, found, require_author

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


class NewPart(_Body):
    id: str


class NewExercise(NewPart):
    kind: ExerciseKind = "write"
    data: DataChoice | None = None


class NewDataset(_Body):
    data: DataChoice
    exercise: str | None = None  # by default, the whole course can read it


@router.get("/files/{name:path}")
def read_file(site: Site, name: str) -> FileText:
    draft = site.studio.draft
    digest = found(draft.files().get(name), "file")
    if draft.size(digest) > LARGEST_EDITED_KB * 1024:
        return FileText(text=None)
    try:
        return FileText(text=draft.content(digest).decode("utf-8-sig"), digest=digest)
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
    site.studio.reviewer.log.cancel()
    site.studio.draft.discard()


@router.put("/draft/built-in", status_code=204)
def go_back_to_built_in(site: Site) -> None:
    site.studio.draft.replace_with(built_in.files().items())


@router.post("/lessons")
def add_lesson(site: Site, body: NewPart) -> dict[str, str]:
    files = starts.lesson_files(body.id, site.studio.draft.files_at("lessons"))
    return _add(site, files, next(iter(files)))


@router.post("/entries")
def add_entry(site: Site, body: NewPart) -> dict[str, str]:
    files = starts.entry_files(body.id)
    return _add(site, files, next(iter(files)))


@router.post("/exercises")
def add_exercise(site: Site, user: Author, body: NewExercise) -> dict[str, str]:
    place = f"exercises/{body.id}"
    if body.data is None:
        return _add(site, starts.exercise_files(body.id, body.kind), place)
    data = site.studio.uploads.read(user, body.data)
    return _add(site, starts.exercise_files(body.id, body.kind, body.data.table, data), place, user)


@router.post("/datasets")
def add_dataset(site: Site, user: Author, body: NewDataset) -> dict[str, str]:
    files = starts.shared_dataset_files(body.data.table, site.studio.uploads.read(user, body.data))
    if body.exercise is None:
        return _add(site, files, "datasets", user)
    found(site.studio.draft.files_at(place := f"exercises/{body.exercise}") or None, "exercise")
    return _add(site, {f"{place}/{name}": x for name, x in files.items()}, place, user)


def _add(site: Site, files: Files, place: str, uploader: User | None = None) -> dict[str, str]:
    site.studio.draft.add(files)
    if uploader:
        site.studio.uploads.clear(uploader)
    return {"place": place}


@router.put("/uploads/data/{name}")
async def upload_data(request: Request, site: Site, user: Author, name: str) -> dict[str, str]:
    await run_in_threadpool(site.studio.uploads.clear, user)
    async with _received(request, site) as file:
        await run_in_threadpool(site.studio.uploads.keep, user, name, file)
    return {"table": starts.table_name(name)}


@router.post("/schema")
def propose_schema(site: Site, user: Author, body: DataChoice) -> dict[str, Any]:
    data = site.studio.uploads.read(user, body)
    rows = None if data.problems else table_view(data.rows, _ROWS_SHOWN)
    return {"columns": data.columns, "problems": data.problems, "rows": rows}


@router.put("/uploads/course", status_code=204)
async def import_course(request: Request, site: Site) -> None:
    async with _received(request, site) as file:
        await run_in_threadpool(site.studio.draft.replace_with, archive.unpack(file))


@asynccontextmanager
async def _received(request: Request, site: Site) -> AsyncIterator[Path]:
    with tempfile.NamedTemporaryFile(dir=site.settings.data_dir) as scratch:
        async with await anyio.open_file(scratch.name, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        yield Path(scratch.name)


@router.post("/check")
def start_check(site: Site, body: ReviewRequest) -> Progress:
    site.studio.reviewer.start(body)
    return Progress()


@router.get("/check")
def show_check(site: Site) -> Progress:
    return found(site.studio.reviewer.log.latest(wait_seconds=0.5), "check")


@router.delete("/check", status_code=204)
def cancel_check(site: Site) -> None:
    site.studio.reviewer.log.cancel()
