"""Rosters in and grades out. The page sends its file with every request, so none is stored."""

import base64
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ValidationError

from app.classes import claims
from app.classes.members import Member
from app.lms import grades_out, importing
from app.lms.files import grade_file
from app.lms.files.grade_columns import grade_columns, platform_of
from app.lms.files.headings import FIELD_LABELS, Field
from app.lms.files.roster import Roster, read_roster
from app.lms.files.sheets import MOST_FILE_MB, UnusableFile
from app.lms.files.table import SeveralSheets, read_table
from app.web.paging import count_of
from app.web.rendering import render
from app.web.routes.classes.access import Instructor
from app.web.services import Site

UPLOADS_AT = "/api/uploads/"

router = APIRouter()


class Choices(BaseModel):
    sheet: str | None = None
    columns: dict[Field, int | None] = {}
    targets: dict[int, grade_file.Target | None] = {}
    keep_grades: bool = False
    apply: bool = False


def _choices(choices: str = "{}") -> Choices:
    try:
        return Choices.model_validate_json(choices)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


async def _upload(request: Request, _: Instructor) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MOST_FILE_MB * 2**20:
            raise HTTPException(413, f"This file is larger than {MOST_FILE_MB} MB.")
    return bytes(data)


Upload = Annotated[bytes, Depends(_upload)]
Chosen = Annotated[Choices, Depends(_choices)]


@router.get("/classes/{class_id}/roster")
def roster_page(request: Request, member: Instructor) -> HTMLResponse:
    return render(request, "lms/roster.html", member.user, member=member)


@router.get("/classes/{class_id}/grade-file")
def grade_file_page(request: Request, member: Instructor) -> HTMLResponse:
    return render(request, "lms/grade_file.html", member.user, member=member)


@router.post(UPLOADS_AT + "classes/{class_id}/roster")
def import_roster(
    request: Request, site: Site, member: Instructor, data: Upload, chosen: Chosen
) -> dict[str, str]:
    try:
        roster = _read(data, chosen)
    except SeveralSheets as error:
        return _part(request, member, "sheets", sheets=error.names)
    plan = None
    if not roster.doubts:
        with site.database.begin() as session:
            if chosen.apply:
                plan = importing.import_roster(session, member, roster)
            else:
                plan = importing.plan_import(session, member.classroom.id, roster)
    return _part(request, member, "roster_preview", roster=roster, plan=plan, chosen=chosen)


@router.post(UPLOADS_AT + "classes/{class_id}/grade-file")
def fill_grade_file(
    request: Request, site: Site, member: Instructor, data: Upload, chosen: Chosen
) -> dict[str, str]:
    try:
        export = _read(data, chosen)
    except SeveralSheets as error:
        return _part(request, member, "sheets", sheets=error.names)
    with site.database() as session:
        works = grades_out.works_of(session, member)
        scores = grades_out.scores_of(session, member.classroom.id)
        unconfirmed = count_of(session, claims.unconfirmed(member.classroom.id))
    proposed = grade_file.propose_targets(export.table, works) | chosen.targets
    targets = {work_id: target for work_id, target in proposed.items() if target is not None}
    filled, problem = None, None
    try:
        filled = grade_file.fill_in(export, works, scores, targets, replace=not chosen.keep_grades)
    except UnusableFile as error:
        problem = str(error)
    shown = {"roster": export, "works": works, "targets": targets, "chosen": chosen}
    shown |= {"unconfirmed": unconfirmed}
    shown |= {"columns": grade_columns(export.table), "platform": platform_of(export.table)}
    part = _part(request, member, "grade_preview", filled=filled, problem=problem, **shown)
    return part | ({"file": base64.b64encode(filled.data).decode()} if filled else {})


def _read(data: bytes, chosen: Choices) -> Roster:
    try:
        return read_roster(read_table(data, chosen.sheet), chosen.columns)
    except SeveralSheets:
        raise
    except UnusableFile as error:
        raise HTTPException(422, str(error)) from None


def _part(request: Request, member: Member, name: str, **shown: Any) -> dict[str, str]:
    page = render(
        request, f"lms/{name}.html", member.user, member=member, fields=FIELD_LABELS, **shown
    )
    return {"html": bytes(page.body).decode()}
