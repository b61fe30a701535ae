"""Loads the reference: one Markdown file for each method, and a README that groups them."""

import re
from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from app.content.folder import CourseFolder
from app.content.lessons import fence_name, headings_of, plain_text, read_blocks
from app.content.markdown import CONTAINER, ENTRY_FILE, Report, line_number, parse_document
from app.content.models import Entry, Example, Ruling

CONTENTS = "README.md"
KINDS = "kinds"
UNGROUPED = "More"
_RULING = re.compile(r"(narrow|wide)( \(or (?:narrow|wide)\))?: (\S.*?) *\n +(\S.*?) *\n")


def load_reference(folder: CourseFolder) -> dict[str, Entry]:
    """In the README's order. Entries that it does not list come last."""
    directory = folder.root / "reference"
    folder.memo.depend_on(directory)
    entries = {
        entry.id: entry
        for path in sorted(directory.glob("[!._]*.md"))
        if path.name != CONTENTS
        and (entry := folder.memo.remember(path, partial(_load_entry, folder, path)))
    }
    groups = _groups(folder, directory / CONTENTS) if (directory / CONTENTS).exists() else {}
    return {
        name: replace(entries[name], group=groups.get(name, UNGROUPED))
        for name in (*groups, *entries)
        if name in entries
    }


def written(rulings: tuple[Ruling, ...]) -> str:
    """The text of a `kinds` block."""
    other = {"narrow": " (or wide)", "wide": " (or narrow)"}
    return "".join(
        f"{each.kind}{other[each.kind] if each.either else ''}: {each.code}\n  {each.reason}\n"
        for each in rulings
    )


def _groups(folder: CourseFolder, path: Path) -> dict[str, str]:
    """Each linked entry's id, with the heading above its link."""
    groups: dict[str, str] = {}
    heading = None
    for node in parse_document(folder, path):
        if node.tag == "h2":
            heading = plain_text(node)
        for link in node.walk():
            page = str(link.attrs["href"]) if link.type == "link" else ""
            if heading and (entry := re.match(r"/reference/([^#]+)", page)):
                groups.setdefault(entry[1], heading)
    return groups


def _load_entry(folder: CourseFolder, path: Path) -> Entry | None:
    report = partial(folder.report, path)
    name = ENTRY_FILE.fullmatch(path.name)
    if name is None:
        report(1, "Name an entry with letters, digits, `-` and `_`, such as withColumn.md.")
    nodes = deque(parse_document(folder, path))
    if len(nodes) < 2 or nodes[0].tag != "h1" or nodes[1].type != "blockquote":
        report(1, "Start with `# method`, and then a line such as `> What it does.`")
        return None
    title, last = plain_text(nodes.popleft()), nodes.popleft()
    summary, covers = plain_text(last), [title]
    if nodes and nodes[0].type == "paragraph" and plain_text(nodes[0]).startswith("Covers:"):
        last = nodes.popleft()
        covers = [part.content for part in last.walk() if part.type == "code_inline"]
        if not covers:
            report(line_number(last), "After `Covers:`, put each name in backticks.")
    end = last.map[1] if last.map else 0
    rulings: tuple[Ruling, ...] = ()
    kinds_lines = range(end, end)
    if nodes and fence_name(nodes[0]) == KINDS:
        fence = nodes.popleft()
        rulings, kinds_lines = _rulings(fence.content), range(*fence.map or (0, 0))
    body = [node for node in nodes if _belongs(node, report)]
    blocks = tuple(read_blocks(deque(body), None, report))
    if not any(isinstance(block, Example) for block in blocks):
        report(1, "An entry needs a `python` or `sql` example.")
    if name is None:
        return None
    return Entry(
        id=name["id"],
        title=title,
        summary=summary,
        covers=tuple(covers),
        rulings=rulings,
        headings=headings_of(body),
        blocks=blocks,
        file=folder.name_of(path),
        kinds_lines=kinds_lines,
    )


def _belongs(node: SyntaxTreeNode, report: Report) -> bool:
    if node.type == CONTAINER:
        report(line_number(node), "A knowledge check belongs in a lesson.")
    elif fence_name(node) == KINDS:
        report(line_number(node), "A `kinds` block belongs directly under the entry's opening.")
    else:
        return True
    return False


def _rulings(text: str) -> tuple[Ruling, ...]:
    # A mangled line is left for `check` to find, since `--update` needs a course that loads.
    found: list[Any] = _RULING.findall(text)
    return tuple(Ruling(kind, bool(either), code, reason) for kind, either, code, reason in found)
