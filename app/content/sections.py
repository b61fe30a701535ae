"""A lesson cut at its headings."""

import re
from dataclasses import dataclass, field

from app.content.markdown import text_of
from app.content.models import Block, Heading, Lesson, Prose

_HEADING = re.compile(r'<h[23] id="([^"]*)">(.*?)</h[23]>', re.DOTALL)


@dataclass(frozen=True, slots=True)
class Section:
    heading: Heading | None  # None for what comes before the first
    blocks: list[Block] = field(default_factory=list)


def sections_of(lesson: Lesson) -> list[Section]:
    sections = [Section(None)]
    for block in lesson.blocks:
        if not isinstance(block, Prose):
            sections[-1].blocks.append(block)
            continue
        opening, *rest = _HEADING.split(block.html)
        sections[-1].blocks.append(Prose(opening))
        for anchor, title, html in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            sections.append(Section(Heading(anchor, text_of(title)), [Prose(html)]))
    return sections
