"""Authored Markdown as safe HTML, with no inline styles or scripts."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nh3
import pygments
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.container import container_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from app.content.folder import CourseFolder
from app.content.schemas import ID_PATTERN

Report = Callable[[int, str], None]  # takes a line and a message

CONTAINER = "container_block"
LESSON_FILE = re.compile(rf"(?P<number>\d+)-(?P<id>{ID_PATTERN})\.md")
ENTRY_FILE = re.compile(r"(?!README\.)(?P<id>[A-Za-z][A-Za-z0-9_-]*)\.md")

_FORMATTER = HtmlFormatter(nowrap=True)
_CLEANER = nh3.Cleaner(
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt"},
        "ol": {"start"},
        "pre": {"class", "tabindex"},
        "code": {"class"},
        "span": {"class"},
        **{f"h{level}": {"id"} for level in range(2, 7)},
    },
    url_schemes={"http", "https", "mailto"},
)


def highlight(source: str, language: str) -> str:
    """A whole `<pre class="highlight">` element, coloured through Pygments' short CSS classes."""
    lexer = _lexer(language)
    code = pygments.highlight(source, lexer, _FORMATTER) if lexer else escape(source)
    # Focusable, so that a keyboard can scroll a long line.
    return f'<pre class="highlight" tabindex="0"><code>{code.rstrip()}</code></pre>\n'


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return highlight(tokens[index].content, tokens[index].info.strip().partition(" ")[0])


_PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(anchors_plugin, min_level=2, max_level=3)
    .use(container_plugin, "block", validate=lambda params, *_: bool(params.strip()))
)
_PARSER.add_render_rule("fence", _fence)


def render(tokens: Iterable[Token]) -> str:
    return _CLEANER.clean(_PARSER.renderer.render(list(tokens), _PARSER.options, {})).strip()


def text_of(markup: str) -> str:
    return unescape(nh3.clean(markup, tags=set())).strip()


def line_number(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def parse_document(folder: CourseFolder, path: Path) -> list[SyntaxTreeNode]:
    """The top-level blocks of a file, with links to course files turned into page addresses."""
    return parse_text(folder, path, folder.read_text(path) or "", partial(folder.report, path))


def render_nodes(nodes: Iterable[SyntaxTreeNode]) -> str:
    return render(token for node in nodes for token in node.to_tokens())


def parse_text(folder: CourseFolder, path: Path, text: str, report: Report) -> list[SyntaxTreeNode]:
    """The same, for Markdown that stands in the file at `path`."""
    lines = text.split("\n")
    root = SyntaxTreeNode(_PARSER.parse(text))
    for node in root.walk(include_self=False):
        if node.type == CONTAINER and not _is_closed(node, lines):
            report(line_number(node), "This `:::` block is never closed with `:::`.")
        elif node.type == CONTAINER and node.parent is not root:
            # It would be shown as prose, answers included.
            report(line_number(node), "A check cannot be inside another block.")
        elif node.type == "fence" and not _is_fence_closed(node):
            report(line_number(node), f"This code is never closed with {node.markup}.")
        elif node.type == "inline":
            if node.content.startswith(":::") or "\n:::" in node.content:
                report(line_number(node), "This `:::` closes no block.")
            for link in node.walk():
                if link.type == "link":
                    _point_at_page(folder, path, link, partial(report, line_number(node)))
    return root.children


def _is_closed(container: SyntaxTreeNode, lines: list[str]) -> bool:
    # One left open runs to the end of the file, or takes the closing line of the next.
    if container.map is None or any(child.type == CONTAINER for child in container.children):
        return False
    return "".join(lines[container.map[1] : container.map[1] + 1]).lstrip("> \t").startswith(":::")


def _is_fence_closed(fence: SyntaxTreeNode) -> bool:
    start, end = fence.map or (0, 0)
    return end - start == len(fence.content.removesuffix("\n").split("\n")) + 1 + bool(
        fence.content
    )


def _point_at_page(
    folder: CourseFolder, path: Path, link: SyntaxTreeNode, report: Callable[[str], None]
) -> None:
    """Authors link to files, which works on GitHub too."""
    address = urlsplit(str(link.attrs["href"]))
    if address.scheme or not address.path or address.path.startswith("/"):
        return
    try:
        parts = folder.find(path.parent / unquote(address.path)).relative_to(folder.root).parts
    except LookupError:
        parts = ()
    match parts:
        case ("lessons", name) if lesson := LESSON_FILE.fullmatch(name):
            page = f"/lessons/{lesson['id']}"
        case ("exercises", exercise_id) | ("exercises", exercise_id, "task.md"):
            page = f"/exercises/{exercise_id}"
        case ("reference", name) if entry := ENTRY_FILE.fullmatch(name):
            page = f"/reference/{entry['id']}"
        case _:
            report(f"The link `{address.path}` leads to no lesson or exercise.")
            return
    link.attrs["href"] = page + (f"#{address.fragment}" if address.fragment else "")
