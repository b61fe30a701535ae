"""Files for other programs: the grades as a spreadsheet, and the code that counted as a zip."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes import roster, scores
from app.classes.gradebook import Line
from app.content.exercises import SUFFIXES
from app.content.models import Course, Language
from app.db.class_tables import Assignment, Enrolment
from app.db.grade_tables import Attempt
from app.db.tables import Submission

Row = Sequence[str | float | None]


def grade_rows(assignments: Sequence[Assignment], lines: Iterable[Line]) -> Iterator[Row]:
    """Missing work is 0, excused work is EX, and work that is not due yet is blank."""
    titles = (f"{each.title} ({each.points:g})" for each in assignments)
    yield ("Name", "Email", "Student id", "Section", *titles, "Total", "Out of", "Percent")
    for line in lines:
        seat = line.seat
        cells = ("EX" if x.excused else 0 if x.missing else x.points for x in line.cells)
        totals = (line.points, line.possible, line.percent)
        yield (seat.name, seat.email, seat.student_id, seat.section, *cells, *totals)


def as_csv(rows: Iterable[Row]) -> bytes:
    def inert(value: str | float | None) -> str | None:
        if isinstance(value, str):
            # A spreadsheet would run it as a formula.
            return f"'{value}" if value.startswith(("=", "+", "-", "@")) else value
        return None if value is None else f"{value:.10g}"

    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def as_xlsx(rows: Iterable[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Grades")
    sheet.freeze_panes = "B2"
    for column in "AB":
        sheet.column_dimensions[column].width = 28

    def typed(value: str | float | None) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.quotePrefix = "s", True  # never a formula, even once it is edited
        return cell

    for row in rows:
        sheet.append([typed(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def counted_code(session: Session, course: Course, assignment: Assignment) -> bytes:
    """A folder for each exercise with a file for each learner, and the starters apart."""
    counted = {
        each.counted.attempt.id: each.item.key
        for _, result in scores.each_score(session, assignment.id)
        for each in result.items
        if each.counted
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for item in assignment.items:
            if exercise := course.exercises.get(item.key):
                for kind, starter in exercise.starters.items():
                    archive.writestr(f"_starters/{item.key}{SUFFIXES[kind]}", starter)
        for attempt_id, seat_id, name, language, source in session.execute(
            select(Attempt.id, Enrolment.id, Enrolment.name, Submission.language, Submission.source)
            .join(Enrolment, Enrolment.id == Attempt.enrolment_id)
            .join(Submission, Submission.id == Attempt.submission_id)
            .where(Attempt.item_id.in_([item.id for item in assignment.items]), roster.is_learner())
            .execution_options(yield_per=500)
        ):
            if key := counted.get(attempt_id):
                suffix = SUFFIXES[cast(Language, language)]
                archive.writestr(f"{key}/{file_stem(name)}-{seat_id}{suffix}", source)
    return file.getvalue()


def file_stem(text: str) -> str:
    return re.sub(r"\W+", "-", text)[:60].strip("-") or "unnamed"
