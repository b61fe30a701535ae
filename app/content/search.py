"""Full-text search of what a learner may read: no option, explanation, hint or solution."""

import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from app.content.markdown import text_of
from app.content.models import Block, Course, Example, Prose
from app.content.sections import sections_of

LONGEST_QUERY = 200
MOST_HITS = 30

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CONTROLS = re.compile(r"[\s\x00-\x1f]+")
_HEADING_END = re.compile(r"</h\d>")
_MARK = "\x01"  # stands on both sides of a match
_FILLERS = frozenset(
    "a an and are can df do does for how i in is it my of on or the to what why with".split()  # noqa: SIM905
)
_TABLE = """
CREATE VIRTUAL TABLE pages
USING fts5(title, about, prose, code, weight UNINDEXED, tokenize = porter)
"""
_INSERT = "INSERT INTO pages (rowid, title, about, prose, code, weight) VALUES (?, ?, ?, ?, ?, ?)"
_MATCHES = """
SELECT rowid, snippet(pages, 2, :mark, :mark, '…', 30), snippet(pages, 3, :mark, :mark, '…', 16)
FROM pages WHERE pages MATCH :query ORDER BY weight * bm25(pages, 10, 3, 1, 0.4) LIMIT :most
"""


@dataclass(frozen=True, slots=True)
class Page:
    kind: Literal["lesson", "exercise", "reference"]
    id: str
    address: str
    title: str
    within: str  # the lesson of a section, or the group of an entry
    about: str  # words that describe the whole of it
    prose: str
    code: str = ""
    weight: float = 1


@dataclass(frozen=True, slots=True)
class Hit:
    page: Page
    snippet: tuple[str, ...]  # plain text, in which every second piece is a match
    in_code: bool


def search(course: Course, query: str) -> list[Hit]:
    """Best first. Pages with only some of the words are given when none has them all."""
    words = _WORD.findall(query[:LONGEST_QUERY].lower())
    telling = list(dict.fromkeys([word for word in words if word not in _FILLERS] or words))
    if not telling:
        return []
    # The whole word counts for more than one that only starts with it.
    terms = [f'("{word}" OR "{word}"*)' if len(word) > 2 else f'"{word}"' for word in telling]
    index = _index_of(course)
    hits = index.matches(" AND ".join(terms)) or index.matches(" OR ".join(terms))
    names = {"".join(words), "".join(telling)}
    return sorted(hits, key=lambda hit: not _is_called(hit.page, names))[:MOST_HITS]


def _is_called(page: Page, names: set[str]) -> bool:
    spellings = (page.title, page.id) if page.kind == "reference" else (page.title,)
    return any("".join(_WORD.findall(each.lower())) in names for each in spellings)


class _Index:
    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages = list(pages)
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(_TABLE)
        self._database.executemany(
            _INSERT,
            (
                (number, _with_parts(x.title), x.about, _flat(x.prose), _flat(x.code), x.weight)
                for number, x in enumerate(self._pages)
            ),
        )

    def matches(self, query: str) -> list[Hit]:
        # More than are shown, so that a page called by the query's name is among them.
        values = {"query": query, "mark": _MARK, "most": 4 * MOST_HITS}
        with self._lock:
            rows = self._database.execute(_MATCHES, values).fetchall()
        hits = []
        for number, prose, code in rows:
            in_code = _MARK in code and _MARK not in prose
            snippet = code if in_code else prose
            hits.append(Hit(self._pages[number], tuple(snippet.split(_MARK)), in_code))
        return hits


@lru_cache(maxsize=2)
def _index_of(course: Course) -> _Index:
    return _Index(_pages(course))


def _pages(course: Course) -> Iterator[Page]:
    for entry in course.reference.values():
        prose, code = _readable(entry.blocks)
        about = " ".join((entry.summary, *entry.covers))
        address, prose = f"/reference/{entry.id}", f"{entry.summary} {prose}"
        yield Page("reference", entry.id, address, entry.title, entry.group, about, prose, code)
    headings = Counter(each.text for lesson in course.lessons for each in lesson.headings)
    for lesson in course.lessons:
        number, address = f"Lesson {lesson.number}", f"/lessons/{lesson.id}"
        for section in sections_of(lesson):
            prose, code = _readable(section.blocks)
            if heading := section.heading:
                place, within = f"{address}#{heading.anchor}", f"{number}: {lesson.title}"
                # A recap is short and full of key words, but the lesson is taught elsewhere.
                weight = 0.5 if headings[heading.text] > 2 else 1
                title = heading.text
                yield Page("lesson", lesson.id, place, title, within, "", prose, code, weight)
            else:
                about, prose = lesson.summary, f"{lesson.summary} {prose}"
                yield Page("lesson", lesson.id, address, lesson.title, number, about, prose, code)
    for each in course.listed_exercises:
        address = f"/exercises/{each.id}"
        yield Page("exercise", each.id, address, each.title, "", "", text_of(each.task_html))


def _readable(blocks: Iterable[Block]) -> tuple[str, str]:
    prose, code = [], []
    for block in blocks:
        if isinstance(block, Prose):
            prose.append(text_of(_HEADING_END.sub(":", block.html)))
        elif isinstance(block, Example):
            code += [snippet.source for snippet in block.snippets]
    return " ".join(prose), " ".join(code)


def _with_parts(title: str) -> str:
    """So that "drop duplicates" finds `dropDuplicates`."""
    parts = _HUMP.sub(" ", title)
    return title if parts == title else f"{title} {parts}"


def _flat(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()
