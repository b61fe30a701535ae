"""The reference, and search."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.classes.withholding import withheld_from
from app.content.models import Course, Entry
from app.content.search import LONGEST_QUERY, MOST_HITS, search
from app.content.usage import uses_by_entry
from app.web import editors
from app.web.rendering import render
from app.web.services import Site, Visitor, found

router = APIRouter(include_in_schema=False)


@router.get("/reference")
def reference_index(request: Request, site: Site, user: Visitor) -> HTMLResponse:
    return render(request, "reference/index.html", user, groups=_by_group(site.course))


@router.get("/reference-sheet")
def reference_sheet(request: Request, site: Site, user: Visitor) -> HTMLResponse:
    return render(request, "reference/sheet.html", user, entries=_entries(site.course))


@router.get("/reference/{entry_id}")
def entry_page(request: Request, site: Site, user: Visitor, entry_id: str) -> HTMLResponse:
    course = site.course
    entry = found(course.reference.get(entry_id), "entry in the reference")
    uses = uses_by_entry(course)[entry.id]
    with site.database() as session:
        # Listing an exercise says which methods its solution calls.
        secret = withheld_from(session, user).solutions
    return render(
        request,
        "reference/entry.html",
        user,
        entry=entry,
        neighbours=_by_group(course)[entry.group],
        examples=editors.for_examples(course, entry),
        lessons=uses.lessons,
        exercises=[each for each in uses.exercises if each.id not in secret],
    )


@router.get("/search")
def search_page(request: Request, site: Site, user: Visitor, q: str = "") -> HTMLResponse:
    too_long = len(q) > LONGEST_QUERY
    return render(
        request,
        "search.html",
        user,
        query=q[:LONGEST_QUERY],
        longest=LONGEST_QUERY,
        most=MOST_HITS,
        too_long=too_long,
        hits=[] if too_long else search(site.course, q),
    )


def _entries(course: Course) -> list[Entry]:
    return found(list(course.reference.values()) or None, "page: this course has no reference")


def _by_group(course: Course) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in _entries(course):
        groups.setdefault(entry.group, []).append(entry)
    return groups
