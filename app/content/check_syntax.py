"""Reads a knowledge check from its `::: check` block."""

import re
from typing import Any

from markdown_it.tree import SyntaxTreeNode

from app.content.markdown import Report, line_number, render_nodes
from app.content.models import Check, Option
from app.content.schemas import ID_PATTERN

_OPENING = re.compile(rf"check +(single|multiple|predict|classify) +({ID_PATTERN})")
_CHOICE_MARKS = {"[x]": True, "[X]": True, "[ ]": False}
_KIND_MARKS = {"[wide]": True, "[narrow]": False}


def parse_check(block: SyntaxTreeNode, report: Report) -> Check | None:
    line = line_number(block)
    opening = _OPENING.fullmatch(block.info.strip())
    if opening is None:
        report(
            line, "Write `::: check KIND ID`, where KIND is single, multiple, predict or classify."
        )
        return None
    if len(block.children) < 2 or block.children[-1].type != "bullet_list":
        report(line, "A check holds a question and then a list of options.")
        return None
    kind: Any = opening[1]
    *question, items = block.children
    marks = _KIND_MARKS if kind == "classify" else _CHOICE_MARKS
    options = [option for item in items.children if (option := _option(item, marks, report))]
    if len(options) < len(items.children):
        return None
    right = sum(option.correct for option in options)
    if len(options) < 2:
        report(line, "A check needs at least two options.")
    elif kind in ("single", "predict") and right != 1:
        report(line, f"A `{kind}` check needs exactly one option marked [x], but has {right}.")
    elif kind == "multiple" and not right:
        report(line, "A `multiple` check needs at least one option marked [x].")
    return Check(opening[2], kind, render_nodes(question), tuple(options), line)


def _option(item: SyntaxTreeNode, marks: dict[str, bool], report: Report) -> Option | None:
    if len(item.children) < 2 or item.children[-1].type != "blockquote":
        report(
            line_number(item), "End each option with its explanation, on a line starting with >."
        )
        return None
    *body, explanation = item.children
    words = body[0].children[0].children if body[0].type == "paragraph" else []
    first = words[0].token if words else None
    mark = next((mark for mark in marks if first and first.content.startswith(mark)), None)
    if first is None or mark is None:
        shown = " or ".join(mark for mark in marks if mark == mark.lower())
        report(line_number(item), f"Start each option of this check with {shown}.")
        return None
    first.content = first.content.removeprefix(mark).lstrip()
    # Inline content, since an option goes inside a <label>.
    label = render_nodes([*body[0].children, *body[1:]])
    return Option(label, render_nodes(explanation.children), marks[mark])
