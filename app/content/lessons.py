"""Loads one lesson from its Markdown file."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from app.content.check_syntax import parse_check
from app.content.folder import CourseFolder
from app.content.markdown import CONTAINER, LESSON_FILE, Report, line_number, parse_document, render
from app.content.models import (
    Block,
    EmbeddedExercise,
    Example,
    Heading,
    Language,
    Lesson,
    Prose,
    Snippet,
)

_BYLINE = re.compile(r"(\d+) minutes?\.\s+(\S.*)", re.DOTALL)
_RUNNABLE: dict[str, Language] = {"python": "python", "sql": "sql"}
_RESULTS = {"output": "output", "output varies": "output", "error": "error"}


def load_lesson(folder: CourseFolder, path: Path, exercise_ids: Collection[str]) -> Lesson | None:
    report = partial(folder.report, path)
    name = LESSON_FILE.fullmatch(path.name)
    if name is None:
        report(1, "Name a lesson with its number and its id, such as 03-joins.md.")
    nodes = parse_document(folder, path)
    titled = len(nodes) >= 2 and nodes[0].tag == "h1"
    byline = _BYLINE.fullmatch(plain_text(nodes[1])) if titled else None
    if byline is None:
        report(1, "Start with `# Title`, and then a line such as `> 30 minutes. What it teaches.`")
    blocks = tuple(read_blocks(deque(nodes[2:] if byline else nodes), exercise_ids, report))
    if name is None or byline is None:
        return None
    return Lesson(
        id=name["id"],
        number=int(name["number"]),
        title=plain_text(nodes[0]),
        summary=byline[2],
        minutes=int(byline[1]),
        headings=headings_of(nodes),
        blocks=blocks,
        file=folder.name_of(path),
    )


def headings_of(nodes: Iterable[SyntaxTreeNode]) -> tuple[Heading, ...]:
    return tuple(Heading(str(x.attrs["id"]), plain_text(x)) for x in nodes if x.tag == "h2")


def read_blocks(
    nodes: deque[SyntaxTreeNode], exercise_ids: Collection[str] | None, report: Report
) -> Iterator[Block]:
    """Without `exercise_ids`, a link to an exercise stays a link."""
    prose: list[Token] = []
    check_ids: set[str] = set()
    examples = 0
    while nodes:
        block: Block | None = None
        if fence_name(nodes[0]) in _RUNNABLE:
            examples += 1
            block = Example(f"example-{examples}", _snippets(nodes))
        elif (node := nodes.popleft()).type == CONTAINER:
            if block := parse_check(node, report):
                if block.id in check_ids:
                    report(line_number(node), f"Another check is already called `{block.id}`.")
                check_ids.add(block.id)
        elif fence_name(node) in _RESULTS:
            report(line_number(node), f"An `{node.info}` block belongs directly under its code.")
        elif exercise_ids is None or (block := _embedded_exercise(node)) is None:
            prose += node.to_tokens()
        elif block.exercise_id not in exercise_ids:
            report(line_number(node), f"There is no exercise `{block.exercise_id}` to embed.")
        if block is not None:
            if prose:
                yield Prose(render(prose))
                prose = []
            yield block
    if prose:
        yield Prose(render(prose))


def _snippets(nodes: deque[SyntaxTreeNode]) -> tuple[Snippet, ...]:
    """Takes neighbouring code blocks in different languages, each with what it prints."""
    snippets: dict[Language, Snippet] = {}
    while nodes and (language := _RUNNABLE.get(fence_name(nodes[0]))) and language not in snippets:
        code = nodes.popleft()
        results: dict[str, SyntaxTreeNode] = {}
        while nodes and (name := _RESULTS.get(fence_name(nodes[0]))) and name not in results:
            results[name] = nodes.popleft()
        output, error = results.get("output"), results.get("error")
        end = code.map[1] if code.map else 0
        snippets[language] = Snippet(
            language,
            code.content,
            output=output.content if output else None,
            error=error.content.strip() if error else None,
            output_varies=output is not None and fence_name(output) != "output",
            line=line_number(code),
            output_lines=range(*output.map) if output and output.map else range(end, end),
        )
    return tuple(snippets.values())


def _embedded_exercise(node: SyntaxTreeNode) -> EmbeddedExercise | None:
    """A paragraph that is nothing but a link to an exercise."""
    parts = node.children[0].children if node.type == "paragraph" else []
    if len(parts) == 1 and parts[0].type == "link":
        page = re.fullmatch(r"/exercises/([^/#?]+)", str(parts[0].attrs["href"]))
        return EmbeddedExercise(page[1]) if page else None
    return None


def fence_name(node: SyntaxTreeNode) -> str:
    return node.info.strip() if node.type == "fence" else ""


def plain_text(node: SyntaxTreeNode) -> str:
    return "".join(
        " " if part.type == "softbreak" else part.content
        for part in node.walk()
        if part.type in ("text", "code_inline", "softbreak")
    )
