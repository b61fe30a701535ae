"""What staff see of a whole class: the gradebook, its exports, insight, reviews and history."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from sqlalchemy import Select

from app.classes import claims, exports, gradebook, history, insight, members, reviews, roster
from app.classes.members import Member
from app.db.class_tables import Assignment, Enrolment
from app.web.forms import download
from app.web.paging import Filters, count_of, page_of
from app.web.rendering import render
from app.web.routes.classes.access import Instructor, Staff, ThisAssignment
from app.web.services import Site

router = APIRouter(prefix="/classes/{class_id}", include_in_schema=False)

_WRITERS = {
    "csv": (exports.as_csv, "text/csv"),
    "xlsx": (exports.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


class GradeFilters(Filters):
    status: gradebook.Status | None = None
    assignment: int | None = None

    def among(self, assignments: list[Assignment]) -> list[Assignment]:
        return [each for each in assignments if self.assignment in (None, each.id)]

    def learners(self, member: Member, assignments: list[Assignment]) -> Select[Enrolment]:
        class_id = member.classroom.id
        return gradebook.learners(class_id, assignments, self.q, self.section, self.status)


Filtered = Annotated[GradeFilters, Query()]


@router.get("/gradebook")
def gradebook_page(request: Request, site: Site, member: Staff, filters: Filtered) -> HTMLResponse:
    with site.database() as session:
        assignments = members.published(session, member)
        shown = filters.among(assignments)
        page = page_of(session, filters.learners(member, shown), filters.page)
        return render(
            request,
            "classes/gradebook.html",
            member.user,
            member=member,
            assignments=assignments,
            shown=shown,
            unconfirmed=count_of(session, claims.unconfirmed(member.classroom.id)),
            page=page,
            lines=list(gradebook.lines(session, page.rows, shown)),
            filters=filters,
            sections=roster.sections(session, member.classroom.id),
        )


@router.get("/grades.{suffix}")
def export_grades(
    site: Site, member: Staff, suffix: Literal["csv", "xlsx"], filters: Filtered
) -> Response:
    with site.database() as session:
        shown = filters.among(members.published(session, member))
        seats = session.scalars(filters.learners(member, shown)).all()
        lines = gradebook.lines(session, seats, shown)
    write, media_type = _WRITERS[suffix]
    name = f"{exports.file_stem(member.classroom.title)}-grades.{suffix}"
    return download(write(exports.grade_rows(shown, lines)), name, media_type)


@router.get("/assignments/{assignment_id}/code.zip")
def export_code(site: Site, _member: Staff, assignment: ThisAssignment) -> Response:
    with site.database() as session:
        archive = exports.counted_code(session, site.course, assignment)
    return download(archive, f"{exports.file_stem(assignment.title)}-code.zip", "application/zip")


@router.get("/insight")
def insight_page(request: Request, site: Site, member: Staff, filters: Filtered) -> HTMLResponse:
    with site.database() as session:
        assignments = members.published(session, member)
        return render(
            request,
            "classes/insight.html",
            member.user,
            member=member,
            assignments=assignments,
            insight=insight.gather(session, filters.among(assignments), filters.section),
            stuck_after=insight.STUCK_AFTER,
            filters=filters,
            sections=roster.sections(session, member.classroom.id),
        )


@router.get("/reviews")
def reviews_page(request: Request, site: Site, member: Staff, filters: Filtered) -> HTMLResponse:
    with site.database() as session:
        page = page_of(session, reviews.in_class(member.classroom.id), filters.page)
    return render(request, "classes/reviews.html", member.user, member=member, page=page)


@router.get("/history")
def history_page(
    request: Request, site: Site, member: Instructor, filters: Filtered
) -> HTMLResponse:
    with site.database() as session:
        page = page_of(session, history.newest_first(class_id=member.classroom.id), filters.page)
    return render(request, "classes/history.html", member.user, member=member, page=page)
