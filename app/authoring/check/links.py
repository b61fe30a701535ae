"""Follows links to pages and headings. The loader has already followed those to files."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote, urlsplit

from app.content.models import Article, Check, Course, EmbeddedExercise, Entry, Exercise, Prose

_LINK = re.compile(r'<a href="([^"]*)"')
_ANCHOR = re.compile(r'<h\d id="([^"]*)"')


def markup_of(part: Article | Exercise) -> str:
    if isinstance(part, Exercise):
        return "".join((part.task_html, part.explanation_html, *part.hints))
    pieces = []
    for block in part.blocks:
        if isinstance(block, Prose):
            pieces.append(block.html)
        elif isinstance(block, Check):
            pieces.append(block.question_html)
            pieces += (option.html + option.explanation_html for option in block.options)
    return "".join(pieces)


def anchors_by_page(course: Course) -> dict[str, set[str]]:
    return {_page(part): _anchors(part) for part in course.parts}


def dead_links(part: Article | Exercise, pages: dict[str, set[str]]) -> Iterator[str]:
    for link in map(unescape, _LINK.findall(markup_of(part))):
        address = urlsplit(link)
        page = address.path or _page(part)
        if address.scheme or not page.startswith(("/lessons/", "/exercises/", "/reference/")):
            continue
        if page not in pages or (address.fragment and unquote(address.fragment) not in pages[page]):
            yield link


def _page(part: Article | Exercise) -> str:
    if isinstance(part, Exercise):
        return f"/exercises/{part.id}"
    return f"/{'reference' if isinstance(part, Entry) else 'lessons'}/{part.id}"


def _anchors(part: Article | Exercise) -> set[str]:
    blocks = part.blocks if isinstance(part, Article) else ()
    embedded = (block for block in blocks if isinstance(block, EmbeddedExercise))
    return {*_ANCHOR.findall(markup_of(part)), *(f"exercise-{x.exercise_id}" for x in embedded)}
