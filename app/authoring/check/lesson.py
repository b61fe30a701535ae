"""Proves that a lesson's code runs, and prints what the lesson says it prints."""

import ast
import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4

from app.authoring.check.findings import Findings, StaleBlock, why_not_passed
from app.content.models import Article, Example, Snippet
from app.content.problems import CourseProblem
from app.grading.execution import PREVIEW_ROWS
from app.grading.grader import Grader
from app.grading.program import Program
from app.grading.report import Report
from app.sandbox.inside.statements import statements

# Spark numbers expressions and plans as it goes, so these differ from run to run.
_RUNNING_NUMBERS = re.compile(r"(?<=#)\d+|(?<=plan_id=)\d+|(?<=RDD\[)\d+")
_EXPLAIN = re.compile(r"\.explain\(|^\s*explain\s", re.IGNORECASE | re.MULTILINE)
_QUERY = re.compile(r"(select|with|values|from|table|describe|show|explain)\b", re.IGNORECASE)


@dataclass(slots=True)
class LessonProof:
    grader: Grader
    lesson: Article
    cancel: threading.Event
    found: Findings = field(default_factory=lambda: Findings(lessons=1))

    def run(self) -> Findings:
        examples = [block for block in self.lesson.blocks if isinstance(block, Example)]
        printed = self._in_one_run(examples)
        for example in examples:
            for snippet in example.snippets:
                if snippet.line in printed:
                    self._compare(snippet, printed[snippet.line])
                elif not self._alone(example, snippet) and snippet is example.snippets[0]:
                    return self.found  # every later block would fail because of this one
        return self.found

    def _in_one_run(self, examples: Iterable[Example]) -> dict[int, str]:
        """What blocks print, by their lines. Run alone, each would repeat all those before it."""
        mark, lines, scripts = uuid4().hex, [], []
        for example in examples:
            first, *others = example.snippets
            # A query on a second tab goes first, since it must not see what the first tab defines.
            for snippet in (*filter(_only_reads, others), first):
                if snippet.error is None:
                    lines.append(snippet.line)
                    scripts.append(f"{_as_script(snippet)}\nprint({mark!r}, end='')\n")
        if not scripts:
            return {}
        report = self.grader.run(Program("".join(scripts)), cancel=self.cancel)
        return dict(zip(lines, report.stdout.split(mark)[:-1], strict=False))

    def _alone(self, example: Example, snippet: Snippet) -> bool:
        """Runs a block as its Run button does. False if later blocks cannot build on it."""
        report = self._run(example, snippet.source, snippet)
        error, file = report.error, self.lesson.file
        if snippet.error is None and error:
            line = snippet.line + (error.line or 0)
            self.found.problem(file, line, f"This block fails: {why_not_passed(report)}")
            return False
        if snippet.error is None:
            if snippet.language == "sql":
                report = self._run(example, _as_script(snippet))
            self._compare(snippet, report.stdout)
        elif error is None:
            self.found.problem(file, snippet.line, "This block is meant to fail, but it runs.")
        elif snippet.error not in f"{error.message} {error.detail}":
            said = error.detail or error.message
            self.found.problem(file, snippet.line, f"This block fails in other words: {said}")
        else:
            self._compare(snippet, report.stdout)
        return True

    def _run(self, example: Example, source: str, snippet: Snippet | None = None) -> Report:
        language = snippet.language if snippet else "python"
        program = Program(source, language, prelude_of(self.lesson, example.id), notebook=True)
        return self.grader.run(program, cancel=self.cancel)

    def _compare(self, snippet: Snippet, printed: str) -> None:
        unstated_plan = snippet.output is None and _EXPLAIN.search(snippet.source)
        if snippet.output_varies or unstated_plan:
            return
        if _comparable(printed) != _comparable(snippet.output or ""):
            problem = CourseProblem(
                self.lesson.file,
                snippet.output_lines.start + 1 if snippet.output else snippet.line,
                "The `output` is not what Spark prints. `check --update` rewrites it as:\n"
                + (printed.rstrip() or "(nothing)"),
            )
            self.found.problems.append(problem)
            stale = StaleBlock(self.lesson.file, "output", snippet.output_lines, printed)
            self.found.stale[problem] = stale


def prelude_of(lesson: Article, example_id: str) -> tuple[Program, ...]:
    return tuple(Program(each.source, each.language) for each in lesson.snippets_before(example_id))


def _comparable(printed: str) -> list[str]:
    return [line.rstrip() for line in _RUNNING_NUMBERS.sub("", printed).rstrip().splitlines()]


def _only_reads(snippet: Snippet) -> bool:
    return snippet.language == "sql" and all(
        _QUERY.match(statement.text) for statement in statements(snippet.source)
    )


def _as_script(snippet: Snippet) -> str:
    """Plain Python that does what a Run of the block does, and prints a query's rows."""
    if snippet.language == "sql":
        return "\n".join(
            f"if (_rows := spark.sql({text!r})).columns: _rows.show({PREVIEW_ROWS}, 1000)"
            for _, text in statements(snippet.source)
        )
    try:
        tree = ast.parse(snippet.source)
    except (SyntaxError, ValueError):
        return "raise SyntaxError"
    ending = []
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        tree.body.pop()
        ending.append(f"if (_last := ({ast.unparse(last.value)})) is not None: display(_last)")
    if "result" in snippet.source:
        ending.append("if hasattr(globals().get('result'), 'sparkSession'): display(result)")
    return "\n".join([ast.unparse(tree), *ending])
