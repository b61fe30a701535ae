"""Rewrites `output` and `kinds` blocks with what Spark gave."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from app.authoring.check.findings import Findings, StaleBlock
from app.content.problems import CourseProblem


def update_outputs(root: Path, found: Findings) -> None:
    for name, content in with_true_outputs(found, lambda x: (root / x).read_bytes()).items():
        (root / name).write_bytes(content)


def with_true_outputs(found: Findings, read: Callable[[str], bytes]) -> dict[str, bytes]:
    """The files that need it, by name. Each problem that this mends becomes a note."""
    files: dict[str, bytes] = {}
    # From the bottom up, so that the lines above keep their numbers.
    for problem, stale in sorted(found.stale.items(), key=lambda item: item[0], reverse=True):
        text = (files.get(stale.file) or read(stale.file)).decode()
        mended = _rewritten(text, stale)
        files[stale.file], added = mended.encode(), mended.count("\n") - text.count("\n")
        found.problems.remove(problem)
        found.problems = [_moved(each, stale, added) for each in found.problems]
        found.notes = [_moved(each, stale, added) for each in found.notes]
        found.note(problem.file, problem.line, f"The `{stale.name}` block was rewritten.")
    found.stale.clear()
    return files


def _moved(problem: CourseProblem, stale: StaleBlock, added: int) -> CourseProblem:
    below = problem.file == stale.file and problem.line > stale.lines.stop
    return replace(problem, line=problem.line + added) if below else problem


def _rewritten(text: str, stale: StaleBlock) -> str:
    lines = re.split(r"\r\n?|\n", text)
    place, printed = stale.lines, stale.text.rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", printed))])
    block = ["", f"{fence}{stale.name}", *printed.split("\n"), fence] if printed else []
    start = place.start - 1 if place and not lines[place.start - 1].strip() else place.start
    lines[start : place.stop] = block
    return ("\r\n" if "\r\n" in text else "\n").join(lines)
