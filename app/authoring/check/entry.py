"""Proves a reference entry: its examples, and the kinds that Spark's planner gives them."""

import ast
import re
import threading

from app.authoring.check.findings import Findings, StaleBlock, why_not_passed
from app.authoring.check.lesson import LessonProof, prelude_of
from app.content.models import Entry, Example, Ruling
from app.content.problems import CourseProblem
from app.content.reference import KINDS, written
from app.grading.grader import Grader
from app.grading.program import Program


def prove_entry(grader: Grader, entry: Entry, cancel: threading.Event) -> Findings:
    found = LessonProof(grader, entry, cancel, Findings(entries=1)).run()
    if any(problem not in found.stale for problem in found.problems):
        return found  # code that fails has no kind
    rulings: dict[Ruling, None] = {}
    for example in filter(None, map(_with_result, entry.blocks)):
        snippet = example.snippets[0]
        program = Program(snippet.source, prelude=prelude_of(entry, example.id))
        report = grader.run(program, cancel=cancel)
        step = report.steps[-1] if report.steps else None
        if step is None or step.kind is None:
            why = why_not_passed(report) if report.error else "It has no step that Spark can plan."
            found.problem(entry.file, snippet.line, f"This `result` has no kind. {why}")
            return found
        code, either = _on_one_line(step.code or step.op), len(step.accepted) > 1
        rulings[Ruling(step.kind, either, code, step.reason or "")] = None
    if tuple(rulings) != entry.rulings:
        text = written(tuple(rulings))
        problem = CourseProblem(
            entry.file,
            entry.kinds_lines.start + 1 if entry.kinds_lines else 1,
            "The `kinds` are not what Spark's planner says. `check --update` rewrites them as:\n"
            + (text.rstrip() or "(nothing)"),
        )
        found.problems.append(problem)
        found.stale[problem] = StaleBlock(entry.file, KINDS, entry.kinds_lines, text)
    return found


def _with_result(block: object) -> Example | None:
    """An example whose first tab is Python that runs, and assigns `result`."""
    if not isinstance(block, Example):
        return None
    snippet = block.snippets[0]
    if snippet.language != "python" or snippet.error is not None:
        return None
    names = (node for node in ast.walk(ast.parse(snippet.source)) if isinstance(node, ast.Name))
    return block if any(x.id == "result" and isinstance(x.ctx, ast.Store) for x in names) else None


def _on_one_line(code: str) -> str:
    return " ".join(re.sub(r"(?<=[(\[{])\n\s*|,?\n\s*(?=[)\]}])", "", code).split())
