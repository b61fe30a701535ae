"""The learners that a file lists, each once, and why any other row was left out."""

from dataclasses import dataclass, field, replace

from app.lms.files import cells, non_learners
from app.lms.files.headings import FIELD_LABELS, Field, header_strength, key, name_order, words
from app.lms.files.mapping import NAME_FIELDS, Choices, map_columns
from app.lms.files.table import Table

IDENTIFIERS: tuple[Field, ...] = ("student_id", "email", "username")
_NAMES_NOTED = 10


@dataclass(frozen=True, slots=True)
class Person:
    name: str = ""
    email: str | None = None
    student_id: str | None = None
    username: str | None = None
    section: str | None = None

    @property
    def label(self) -> str:
        return self.name or self.email or self.username or self.student_id or ""

    def identifiers(self) -> list[tuple[Field, str]]:
        """The surest first. A name is never one."""
        values = ((each, getattr(self, each)) for each in IDENTIFIERS)
        return [(each, value.casefold()) for each, value in values if value]


@dataclass(frozen=True, slots=True)
class Listed:
    person: Person
    lines: tuple[int, ...]  # several if the file repeats them


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int
    text: str
    reason: str


@dataclass(slots=True)
class Roster:
    table: Table
    places: dict[Field, int]
    doubts: list[str]  # about the whole file; if there are any, it lists nobody
    learners: list[Listed] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about single rows

    @property
    def notes(self) -> list[str]:
        """What only the instructor can check. One byte is è, č or Ë, depending on the code page."""
        names = [x.person.name for x in self.learners if not x.person.name.isascii()]
        if not names or not (self.table.text and self.table.text.encoding == "cp1252"):
            return []
        more = f" and {len(names) - _NAMES_NOTED} more" * (len(names) > _NAMES_NOTED)
        return [
            "This file does not name its encoding, and was read as Windows-1252. Check the letters "
            f"in {', '.join(f'“{name}”' for name in names[:_NAMES_NOTED])}{more}. If any is wrong, "
            "it is in another, such as Mac Roman or Windows-1250: save it as CSV UTF-8."
        ]


class _LeftOut(Exception):
    def __init__(self, reason: str, *, warn: bool = False) -> None:
        self.reason, self.warn = reason, warn


def read_roster(table: Table, chosen: Choices | None = None) -> Roster:
    columns = map_columns(table, chosen or {})
    roster = Roster(table, columns.places, columns.doubts)
    if roster.doubts:
        return roster
    found: list[Listed] = []
    among_staff = False
    for line, row in table.rows:
        try:
            if (staff_follow := non_learners.staff_follow(row)) is not None:
                among_staff = staff_follow
                raise _LeftOut("a heading or a total")
            if among_staff:
                raise _LeftOut("listed under a heading for staff")
            found.append(Listed(_person(roster, line, row), (line,)))
        except _LeftOut as left_out:
            text = ", ".join(filter(None, map(cells.tidy, row[:20])))[:80]
            roster.skipped.append(Skipped(line, text, left_out.reason))
            if left_out.warn:
                roster.warnings.append(f"Line {line} was left out: {left_out.reason}.")
    _merge_repeats(roster, found)
    roster.skipped.sort(key=lambda skipped: skipped.line)
    if not roster.learners:
        roster.doubts.append("This file lists no learners below its header.")
    return roster


def _person(roster: Roster, line: int, row: list[str]) -> Person:
    header, places = roster.table.header, roster.places
    raw = {each: row[place] if place < len(row) else "" for each, place in places.items()}
    text = dict.fromkeys(FIELD_LABELS, "") | {each: cells.tidy(x) for each, x in raw.items()}
    typed_email, student_id, username = (
        cells.identifier(text[each]) for each in ("email", "student_id", "username")
    )
    own_email = cells.address_in(typed_email)
    email = own_email or cells.address_in(username) or cells.address_in(text["name"])
    if not email:
        _check_is_a_person(roster, row, text, identified=bool(student_id or username))
    if len(row) > len(header) and (
        "".join(row[len(header) :]).strip() or (typed_email and not own_email)
    ):
        _check_is_not_shifted(roster, row, own_email)
    if long := [each for each, value in text.items() if len(value) > cells.MOST_CHARACTERS]:
        if long != ["section"]:
            raise _LeftOut(f"a cell has over {cells.MOST_CHARACTERS} characters", warn=True)
        text["section"] = text["section"][: cells.MOST_CHARACTERS]
    name = _name(roster, text)
    if not (name or email or student_id or username):
        raise _LeftOut("no name, email or id", warn=bool(typed_email))
    if "@" in name.partition("<")[2]:
        raise _LeftOut("it lists several people. Put each on a line of their own", warn=True)
    has_id = bool(student_id or own_email)
    if non_learners.is_test_account(name, username.lower(), text["role"], has_id=has_id):
        raise _LeftOut("the platform's test student")
    if staff := non_learners.is_staff(text["role"]):
        raise _LeftOut(f"staff ({text['role']})")

    def warn(message: str) -> None:
        roster.warnings.append(f"Line {line}: {message}")

    if staff is None:
        warn(f"the role “{text['role']}” is not one that we know, and is taken for a learner.")
    if typed_email and not own_email:
        warn(f"“{typed_email}” is not one email address, and is left out.")
    if cells.is_rounded(student_id):
        warn(f"a spreadsheet rounded the id to {student_id}, so it is left out. Export it again.")
        student_id = ""
    if cells.is_garbled(name):
        warn(f"“{name}” looks garbled. Export the file again, as CSV UTF-8.")
    return Person(name, email, student_id or None, username or None, text["section"] or None)


def _check_is_a_person(
    roster: Roster, row: list[str], text: dict[Field, str], *, identified: bool
) -> None:
    header = roster.table.header
    if all(key(row[x]) == key(header[x]) for x in roster.places.values() if x < len(row)) and (
        header_strength(row)
    ):
        raise _LeftOut("the header again")
    names = [text[each] for each in NAME_FIELDS if text[each]]
    others = [cell for cell in row if cells.tidy(cell) not in names]
    if reason := non_learners.label_reason(names, others, identified=identified):
        raise _LeftOut(reason)
    first = next(filter(None, map(cells.tidy, row)), "")
    if (
        first not in names
        and non_learners.is_label(first)
        and not any(map(str.isalpha, "".join(names)))
    ):
        raise _LeftOut("a heading or a total")
    has_ids = any(each in roster.places for each in IDENTIFIERS)
    alone = sum(bool(cells.tidy(cell)) for cell in row) == 1
    if names and not identified and non_learners.is_note(" ".join(names), others_have_ids=has_ids):
        raise _LeftOut("a note")
    if not names and alone and len(header) > 1 and (" " in first or not identified):
        raise _LeftOut("a note")


def _check_is_not_shifted(roster: Roster, row: list[str], email: str | None) -> None:
    # An address in its own column shows that the cells before it are in theirs.
    if email and roster.places["email"] == max(roster.places.values()):
        return
    separator = roster.table.text.separator if roster.table.text else ","
    raise _LeftOut(
        f"it has {len(row)} cells and the header has {len(roster.table.header)}. "
        f"A value that holds {separator!r} needs double quotes around it",
        warn=True,
    )


def _name(roster: Roster, text: dict[Field, str]) -> str:
    parts = " ".join(filter(None, (text["given"], text["family"], text["second_family"])))
    if parts and (not text["name"] or (text["given"] and text["family"])):
        return parts
    whole = text["name"] or cells.name_beside_address(text["email"])
    if cells.address_in(whole):
        whole = cells.name_beside_address(whole)
    heading = roster.table.header[roster.places["name"]] if "name" in roster.places else ""
    return cells.given_name_first(whole, family_first=name_order(heading) == "family")


def _merge_repeats(roster: Roster, found: list[Listed]) -> None:
    merged: dict[int, Listed] = {}  # by first line
    known: dict[tuple[Field, str], int] = {}
    for listed in found:
        # One row can tie two earlier ones together, by the id of one and the email of the other.
        earlier = sorted({known[x] for x in listed.person.identifiers() if x in known})
        at = earlier[0] if earlier else listed.lines[0]
        merged[at] = _merged(roster, merged[at], listed) if earlier else listed
        for tie in earlier[1:]:
            if not _conflicts(merged[at].person, merged[tie].person):
                known.update(dict.fromkeys(merged[tie].person.identifiers(), at))
                merged[at] = _merged(roster, merged[at], merged.pop(tie))
        for each in merged[at].person.identifiers():
            known.setdefault(each, at)
    roster.learners.extend(merged.values())


def _conflicts(one: Person, other: Person) -> list[Field]:
    theirs = dict(other.identifiers())
    return [each for each, value in one.identifiers() if theirs.get(each, value) != value]


def _merged(roster: Roster, first: Listed, again: Listed) -> Listed:
    one, other, line = first.person, again.person, again.lines[0]
    roster.skipped.append(Skipped(line, other.label, f"a repeat of line {first.lines[0]}"))
    differing = _conflicts(one, other)
    if (
        one.name
        and other.name
        and not set(words(one.name).split()) & set(words(other.name).split())
    ):
        differing.append("name")
    if differing:
        shared: Field = next((x[0] for x in one.identifiers() if x in other.identifiers()), "name")
        roster.warnings.append(
            f"Lines {first.lines[0]} and {line} have the same {FIELD_LABELS[shared].lower()} "
            f"({getattr(one, shared)}), but differ in {FIELD_LABELS[differing[0]].lower()}: "
            f"“{getattr(one, differing[0])}” and “{getattr(other, differing[0])}”. "
            f"Only line {first.lines[0]} is used. If they are two people, correct the file."
        )
        return first
    gaps = {each: getattr(other, each) for each in Person.__slots__ if not getattr(one, each)}
    return Listed(replace(one, **gaps), (*first.lines, *again.lines))
