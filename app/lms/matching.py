"""Pairs the people in a list from outside with the people that we know."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.lms.files.headings import Field
from app.lms.files.roster import Person


@dataclass(frozen=True, slots=True)
class Unclear:
    reason: str


def match_people(listed: Sequence[Person], known: Sequence[Person]) -> list[int | Unclear | None]:
    """For each listed person, their position among the known. Nobody is matched twice."""
    index: dict[tuple[Field, str], list[int]] = defaultdict(list)
    for at, person in enumerate(known):
        for each in person.identifiers():
            index[each].append(at)
    # A spreadsheet eats an id's zeros. With the same name too, it is the same person.
    unpadded = {_unpadded(x): [at] for at, x in enumerate(known) if _unpadded(x)[0]}
    taken: set[int] = set()

    def match(person: Person) -> int | Unclear | None:
        found = sorted({at for each in person.identifiers() for at in index.get(each, ())})
        found = found or unpadded.get(_unpadded(person), [])
        if not found:
            return None
        other = known[found[0]]
        if len(found) > 1:
            return Unclear(f"matches both {other.label} and {known[found[1]].label}")
        ids = {_unpadded(x)[0] for x in (person, other) if x.student_id}
        if len(ids) > 1 and person.name != other.name:
            return Unclear(f"matches {other.label}, whose student id is {other.student_id}")
        if found[0] in taken:
            return Unclear(f"matches {other.label}, and so does an earlier row")
        taken.add(found[0])
        return found[0]

    return list(map(match, listed))


def _unpadded(person: Person) -> tuple[str, str]:
    return (person.student_id or "").casefold().lstrip("0"), person.name
