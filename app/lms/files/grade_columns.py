"""The columns of a platform's gradebook export that its importer will take grades from."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from app.lms.files.cells import tidy
from app.lms.files.headings import key, keys, meaning
from app.lms.files.mapping import is_canvas
from app.lms.files.non_learners import POINTS_LABELS
from app.lms.files.sheets import Row
from app.lms.files.table import Table

Platform = Literal["Canvas", "Moodle", "Blackboard", "Brightspace", "spreadsheet"]

_NUMBER = r"\d+(?:[.,]\d+)*"
_BLACKBOARD = re.compile(rf"(?P<title>.*?) ?\[[^\[\]\d]*(?P<most>{_NUMBER})?[^\[\]]*\] ?\|\d+")
_HEADINGS: dict[Platform, re.Pattern[str]] = {
    "Canvas": re.compile(r"(?P<title>.*) \(\d+\)"),
    "Blackboard": _BLACKBOARD,
    "Brightspace": re.compile(
        rf"(?P<title>.*) Points Grade(?: <(?:.*?MaxPoints: ?(?P<most>{_NUMBER}))?.*>)?"
    ),
    "Moodle": re.compile(
        r"(?:[^:]{1,30}: ?)?(?P<title>.*) \((?:Real|Punkte|Brut|Reale|Echt|Cijfer)\)"
    ),
    "spreadsheet": re.compile(r"(?P<title>.+)"),
}
_COMPUTED = re.compile(
    r"^(weighted )?total \[|: up to \d|\bsubtotal\b|^(course total|kurs gesamt|total du cours)",
    re.IGNORECASE,
)
_MOODLE_STAMP = keys(
    "last downloaded from this course, zuletzt aus diesem kurs geladen,"
    "dernier téléchargement depuis ce cours, última descarga de este curso"
)


@dataclass(frozen=True, slots=True)
class GradeColumn:
    place: int
    title: str
    points: Decimal | None  # None if the file does not say


def platform_of(table: Table) -> Platform:
    headings = set(map(key, table.header))
    if is_canvas(table):
        return "Canvas"
    if headings & {"endoflineindicator", "orgdefinedid"}:
        return "Brightspace"
    for platform in ("Blackboard", "Moodle"):
        if any(_HEADINGS[platform].fullmatch(tidy(each)[:500]) for each in table.header):
            return platform
    if {"username", "lastaccess", "availability"} <= headings:
        return "Blackboard"
    return "Moodle" if headings & _MOODLE_STAMP else "spreadsheet"


def points_row(table: Table) -> Row | None:
    return next((row for row in table.rows[:3] if key(row[1][0]) in POINTS_LABELS), None)


def grade_columns(table: Table) -> list[GradeColumn]:
    platform = platform_of(table)
    points = dict(enumerate(row[1])) if (row := points_row(table)) else {}
    columns = []
    for place, heading in enumerate(map(tidy, table.header)):
        found = _HEADINGS[platform].fullmatch(heading[:500])
        if not found or _COMPUTED.search(heading):
            continue
        if platform == "spreadsheet" and meaning(heading):
            continue
        most = found.groupdict().get("most") or points.get(place, "")
        columns.append(GradeColumn(place, found["title"].strip(), number_in(most)))
    return columns


def number_in(cell: str) -> Decimal | None:
    """Platforms write at most two decimals, so three digits after a mark are thousands."""
    text = re.sub(r"\s|(?<=[1-9])[.,](?=\d{3}(?:[.,]|$))", "", tidy(cell))
    return Decimal(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else None


def place_for_new_columns(table: Table) -> int:
    headings = list(map(key, table.header))
    if is_canvas(table) and "section" in headings:
        # After the assignments, since Canvas reads its own columns by position.
        totals = (x for x, each in enumerate(headings) if re.search("current(points|score)", each))
        return next(totals, len(headings))
    return len(headings) - (headings[-1] in {"endoflineindicator", *_MOODLE_STAMP})
