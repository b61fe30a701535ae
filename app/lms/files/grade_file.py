"""Fills our scores into a platform's own gradebook export, and touches nothing else."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from app.lms.files.cells import tidy
from app.lms.files.grade_columns import (
    GradeColumn,
    Platform,
    grade_columns,
    number_in,
    place_for_new_columns,
    platform_of,
    points_row,
)
from app.lms.files.headings import key
from app.lms.files.roster import Person, Roster
from app.lms.files.sheets import UnusableFile
from app.lms.files.table import Table
from app.lms.matching import match_people

Score = Decimal | Literal["excused"]
Target = int | Literal["new"]  # a column's place in the file

_NOT_OURS_TO_GRADE = ("ex", "n/a", "exempt")  # excused there, or not assigned to this learner


@dataclass(frozen=True, slots=True)
class Work:
    """One of our assignments."""

    id: int
    title: str
    points: Decimal


@dataclass(frozen=True, slots=True)
class Scored:
    person: Person
    scores: Mapping[int, Score]  # by `Work.id`; absent if there is nothing to report yet


@dataclass(frozen=True, slots=True)
class Difference:
    """A cell that held another grade than ours."""

    learner: str
    title: str
    theirs: str
    ours: str
    replaced: bool


@dataclass(slots=True)
class Filled:
    platform: Platform
    data: bytes = b""
    written: int = 0
    differences: list[Difference] = field(default_factory=list)
    only_here: list[Person] = field(default_factory=list)
    only_in_file: list[Person] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def propose_targets(table: Table, works: Sequence[Work]) -> dict[int, Target]:
    """Pairs only titles that are the same, and that nothing else shares."""
    columns = grade_columns(table)
    theirs, ours = (Counter(key(each.title) for each in side) for side in (columns, works))
    places = {key(column.title): column.place for column in columns}
    return {
        work.id: places[title]
        for work in works
        if theirs[title := key(work.title)] == ours[title] == 1
    }


def fill_in(
    export: Roster,
    works: Sequence[Work],
    learners: Sequence[Scored],
    targets: Mapping[int, Target],
    *,
    replace: bool = True,
) -> Filled:
    if export.doubts:
        raise UnusableFile(" ".join(export.doubts))
    table = export.table
    filled = Filled(platform_of(table))
    rows = {line: list(cells) for line, cells in [(table.header_line, table.header), *table.rows]}
    mark = _decimal_mark(table)
    columns = _columns(table, rows, [x for x in works if x.id in targets], targets, mark, filled)
    matches = match_people([x.person for x in export.learners], [x.person for x in learners])
    for listed, match in zip(export.learners, matches, strict=True):
        if not isinstance(match, int):
            filled.only_in_file.append(listed.person)
            continue
        for work, column in columns:
            ours = _as_cell(learners[match].scores.get(work.id), work, column, mark, filled)
            for line in listed.lines if ours else ():
                _write(rows[line], column, ours, listed.person, filled, replace=replace)
    matched = set(matches)
    filled.only_here = [x.person for at, x in enumerate(learners) if at not in matched]
    filled.data = _as_bytes(table, rows)
    return filled


def _columns(
    table: Table,
    rows: dict[int, list[str]],
    works: list[Work],
    targets: Mapping[int, Target],
    mark: str,
    filled: Filled,
) -> list[tuple[Work, GradeColumn]]:
    """Where each assignment goes. New columns are added to `rows`."""
    known = {column.place: column for column in grade_columns(table)}
    places = [target for work in works if (target := targets[work.id]) != "new"]
    if len(set(places)) < len(places):
        raise UnusableFile("Two assignments cannot go into the same column.")
    if not known.keys() >= set(places):
        raise UnusableFile("One of the chosen columns does not take grades.")
    new = [work for work in works if targets[work.id] == "new"]
    at = place_for_new_columns(table)
    if new:
        _add_columns(table, rows, at, new, mark, filled.platform)
    columns = [(x, GradeColumn(at + n, x.title, x.points)) for n, x in enumerate(new)]
    for work in works:
        if (target := targets[work.id]) != "new":
            column = known[target]
            place = target + len(new) * (target >= at)
            columns.append((work, GradeColumn(place, column.title, column.points)))
            if column.points and column.points != work.points:
                theirs, ours = _plain(column.points), _plain(work.points)
                filled.notes.append(f"{work.title} is scaled from {ours} points to {theirs}.")
    return columns


def _add_columns(
    table: Table, rows: dict[int, list[str]], at: int, new: list[Work], mark: str, to: Platform
) -> None:
    if to == "Blackboard":
        raise UnusableFile(
            "Blackboard would take a new column for text worth no points. "
            "Create the column there, and download the file again."
        )
    # A title that starts like a formula must stay text in a spreadsheet.
    titles = [re.sub(r"^(?=[-=+@])", "'", work.title.strip()) for work in new]
    if to == "Canvas":  # which drops a column whose title sounds like one of its totals
        reserved = r"(Current|Final|Override) (?=Score|Points|Grade)"
        titles = [re.sub(reserved, r"\1-", title) for title in titles]
    added = {table.header_line: [f"{x} Points Grade" if to == "Brightspace" else x for x in titles]}
    if points := points_row(table):
        added[points[0]] = [_plain(work.points).replace(".", mark) for work in new]
    for line, cells in rows.items():
        cells += [""] * (at - len(cells))
        cells[at:at] = added.get(line, [""] * len(new))


def _as_cell(score: Score | None, work: Work, column: GradeColumn, mark: str, to: Filled) -> str:
    if score is None or score == "excused":
        return "EX" if score and to.platform == "Canvas" else ""
    if column.points and work.points:
        score = score * column.points / work.points
    return _plain(score).replace(".", mark)


def _plain(number: Decimal) -> str:
    return f"{number.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"


def _write(
    cells: list[str], column: GradeColumn, ours: str, who: Person, filled: Filled, *, replace: bool
) -> None:
    cells += [""] * (column.place + 1 - len(cells))
    theirs = cells[column.place].strip()
    grade = number_in(theirs)
    if theirs == ours or (grade is not None and grade == number_in(ours)):
        return
    protected = theirs.lower() in _NOT_OURS_TO_GRADE
    waiting = key(theirs) in ("needsgrading", "inprogress")
    if protected or (tidy(theirs) and not waiting):
        replaced = replace and not protected
        filled.differences.append(Difference(who.label, column.title, theirs, ours, replaced))
        if not replaced:
            return
    cells[column.place] = ours
    filled.written += 1


def _decimal_mark(table: Table) -> str:
    decimal = re.compile(r"\d+([.,])(?:\d\d?|\d{4,5})(?: ?%)?")
    marks = (found[1] for _, row in table.rows for x in row if (found := decimal.fullmatch(x)))
    return next(marks, "," if table.text and table.text.separator == ";" else ".")


def _as_bytes(table: Table, rows: dict[int, list[str]]) -> bytes:
    out = io.StringIO()
    if table.text is None:  # no platform imports a workbook
        width = len(rows[table.header_line])
        csv.writer(out).writerows(
            [*map(_kept_as_text, cells), *[""] * (width - len(cells))] for cells in rows.values()
        )
        return out.getvalue().encode("utf-8-sig")
    lines, separator = table.text.lines, table.text.separator
    before = dict([(table.header_line, table.header), *table.rows])
    header = lines[max(table.header_line - 1, 0)]
    all_quoted = header.count(f'"{separator}"') == len(table.header) - 1
    done = 0
    for line, cells in rows.items():
        if line and cells != before[line]:
            out.writelines(lines[done : line - 1])
            done = line + sum(len(re.findall(r"\r\n?|\n", cell)) for cell in before[line])
            record = io.StringIO()
            csv.writer(
                record,
                delimiter=separator,
                quoting=csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL,
            ).writerow(cells)
            last = lines[min(done, len(lines)) - 1]
            out.write(record.getvalue()[:-2] + last[len(last.rstrip("\r\n")) :])
    out.writelines(lines[done:])
    return out.getvalue().encode(table.text.encoding, "replace")


def _kept_as_text(cell: str) -> str:
    """What was text in the workbook must not become a formula in the CSV file."""
    return f"'{cell}" if re.match(r"[=@]|[-+].*[^\d.,]", cell) else cell
