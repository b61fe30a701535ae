"""Rewrites `output` and `kinds` blocks with what Spark gave."""

import re
from pathlib import Path

from app.authoring.check.findings import Findings, StaleBlock


def update_outputs(root: Path, found: Findings) -> None:
    """Each problem that this mends becomes a note."""
    # From the bottom up, so that the lines above keep their numbers.
    for problem, stale in sorted(found.stale.items(), key=lambda item: item[0], reverse=True):
        _rewrite(root / stale.file, stale)
        found.problems.remove(problem)
        found.note(problem.file, problem.line, f"The `{stale.name}` block was rewritten.")
    found.stale.clear()


def _rewrite(path: Path, stale: StaleBlock) -> None:
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    lines = path.read_text(encoding="utf-8").split("\n")
    place, printed = stale.lines, stale.text.rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", printed))])
    block = ["", f"{fence}{stale.name}", printed, fence] if printed else []
    start = place.start - 1 if place and not lines[place.start - 1].strip() else place.start
    lines[start : place.stop] = block
    path.write_text("\n".join(lines), encoding="utf-8", newline=newline)
