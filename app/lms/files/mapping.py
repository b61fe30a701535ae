"""Which column holds what. We propose it from the headings, and the instructor can overrule us."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from app.lms.files.cells import address_in, identifier
from app.lms.files.headings import FIELD_LABELS, SOMEONE_ELSE, Field, key, meaning, words
from app.lms.files.non_learners import is_staff
from app.lms.files.sheets import UnusableFile
from app.lms.files.table import Table

Choices = Mapping[Field, int | None]  # None: the file has no such column
NAME_FIELDS: tuple[Field, ...] = ("name", "given", "family")
_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[A-Za-z]?\d+")


@dataclass(frozen=True, slots=True)
class Columns:
    places: dict[Field, int]
    doubts: list[str]  # while there are any, the file is not imported


def map_columns(table: Table, chosen: Choices) -> Columns:
    if any(place is not None and not 0 <= place < len(table.header) for place in chosen.values()):
        raise UnusableFile(f"This file has only {len(table.header)} columns.")
    places: dict[Field, int] = {}
    doubts: list[str] = []
    undecided: dict[Field, int | None] = {}
    for field, rivals in _candidates(table).items():
        free = [place for _, place in sorted(rivals) if place not in chosen.values()]
        if field in chosen or not free:
            continue
        ranks = {place: rank for rank, place in rivals}
        # An empty column gives way to the next best, but not to a bare "ID", which may be a row's.
        usable = (x for x in free if x == free[0] or key(table.header[x]) != "id")
        first, *others = [place for place in usable if any(table.column(place))] or free[:1]
        places[field] = first
        tied = [x for x in others if ranks[x] == ranks[first] and _differ(table, x, first)]
        if tied and field != "section":
            titles = " and ".join(f"“{table.title(x)}” (column {x + 1})" for x in (first, *tied))
            doubts.append(f"{titles} could each be the {FIELD_LABELS[field].lower()}. Choose one.")
            undecided[field] = None
            del places[field]
    places.update({field: place for field, place in chosen.items() if place is not None})
    chosen = {**chosen, **undecided}
    if "name" not in chosen:
        _settle_names(table, places, chosen)
    _add_by_content(table, places, chosen)
    return Columns(places, doubts or _missing(table, places, chosen))


def is_canvas(table: Table) -> bool:
    headings = list(map(key, table.header))
    return "sisloginid" in headings or (
        headings[:3] == ["student", "id", "section"]
        and any(key(cells[0]) == "pointspossible" for _, cells in table.rows[:3])
    )


def _candidates(table: Table) -> dict[Field, list[tuple[int, int]]]:
    found: dict[Field, list[tuple[int, int]]] = defaultdict(list)
    headings = set(map(key, table.header))
    canvas_id = "id" if is_canvas(table) else "studentid" if "studentsisid" in headings else None
    for place, heading in enumerate(table.header):
        if not (meant := meaning(heading)):
            continue
        if key(heading) == canvas_id:
            continue  # Canvas's own number, which no other system knows
        if key(heading) == "userid" and headings & {"canvasuserid", "integrationid"}:
            meant = "student_id", 0  # in Canvas's lists of groups and of users, the SIS id
        if meant == ("email", 2) and not _holds_addresses(table, place):
            continue  # such as "Email sent"
        if meant == ("role", 1) and not _mostly(table, place, lambda x: is_staff(x) is not None):
            continue  # such as a "Status" of "Active"
        if key(heading) == "identifiant" and all(map(str.isdigit, _sample(table, place))):
            meant = "student_id", 2  # in French, either a login or a number
        if meant == ("name", 2) and _mostly(table, place, _NUMBER.fullmatch):
            meant = "student_id", 2  # such as a "Student" of "0071"
        found[meant[0]].append((meant[1], place))
    return found


def _differ(table: Table, one: int, other: int) -> bool:
    pairs = zip(table.column(one), table.column(other), strict=True)
    return any(left.casefold() != right.casefold() for left, right in pairs)


def _settle_names(table: Table, places: dict[Field, int], chosen: Choices) -> None:
    """Beside "Vorname", "Name" is the family name. Beside "Apellidos", "Nombre" is the given."""
    parts: list[Field] = [part for part in ("given", "family") if part in places]
    if "name" not in places or len(parts) != 1:
        return
    pairs = zip(table.column(places["name"]), table.column(places[parts[0]]), strict=True)
    holds_part = [f" {words(part)} " in f" {words(name)} " for name, part in pairs if part]
    other: Field = "family" if parts == ["given"] else "given"
    if sum(holds_part) * 2 <= len(holds_part) and holds_part and other not in chosen:
        places[other] = places.pop("name")
    elif parts[0] not in chosen:
        del places[parts[0]]


def _add_by_content(table: Table, places: dict[Field, int], chosen: Choices) -> None:
    free = [place for place in range(len(table.header)) if place not in places.values()]
    if "email" not in places and "email" not in chosen:
        own = (place for place in free if not SOMEONE_ELSE.search(words(table.header[place])))
        addresses = [place for place in own if _holds_addresses(table, place)]
        if len(addresses) == 1:
            places["email"] = addresses[0]
            free.remove(addresses[0])
    if not table.header_line and not chosen and "email" in places:
        filled = [place for place in free if any(table.column(place))]
        if len(filled) == 1 and _holds_words(table, filled[0]):
            places["name"] = filled[0]


def _sample(table: Table, place: int) -> list[str]:
    cells = (cells[place] for _, cells in table.rows[:_SAMPLE_ROWS] if place < len(cells))
    return list(filter(None, map(identifier, cells)))


def _mostly(table: Table, place: int, fits: Callable[[str], object]) -> bool:
    cells = _sample(table, place)
    return sum(bool(fits(cell)) for cell in cells) * 2 > len(cells)


def _holds_addresses(table: Table, place: int) -> bool:
    return _mostly(table, place, address_in)


def _holds_words(table: Table, place: int) -> bool:
    return _mostly(table, place, lambda cell: not any(map(str.isdigit, cell)))


def _holds_distinct_words(table: Table, place: int) -> bool:
    """As names are, and a status or a letter grade is not."""
    distinct = {cell for cell in _sample(table, place) if len(cell) > 2}
    enough = max(1, 0.7 * min(len(table.rows), _SAMPLE_ROWS))
    return len(distinct) > enough and _holds_words(table, place)


def _missing(table: Table, places: dict[Field, int], chosen: Choices) -> list[str]:
    named = any(field in places for field in NAME_FIELDS)
    unused = [place for place in range(len(table.header)) if place not in places.values()]
    may_be_names = _holds_words if places.keys() == {"email"} else _holds_distinct_words
    if not named and not places.keys() & {"email", "student_id", "username"}:
        cause = "No heading names a column of names, emails or student ids"
    elif any(field in chosen for field in NAME_FIELDS):
        return []
    elif ("given" in places) != ("family" in places) and "name" not in places:
        has, lacks = ("given", "family") if "given" in places else ("family", "given")
        cause = f"There is a column of {has} names, but none of {lacks} names"
    elif not named and any(may_be_names(table, place) for place in unused):
        cause = "No heading says which columns hold the names"
    else:
        return []
    titles = ", ".join(f"“{table.title(place)[:40]}”" for place in range(len(table.header))[:8])
    seen = f"The header reads {titles}" if table.header_line else "The file has no header row"
    return [f"{cause}. {seen}. Choose the columns, or head them Name, Email and Student ID."]
