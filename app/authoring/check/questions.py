"""Tries a lesson's knowledge checks on Spark, where an answer is something that Spark knows."""

import re
import threading
from collections.abc import Callable

from app.authoring.check.findings import Findings
from app.authoring.check.lesson import prelude_of
from app.content.markdown import text_of
from app.content.models import Check, Example, Lesson
from app.grading.grader import Grader
from app.grading.program import Program
from app.grading.report import Report

_IMPORT = Program("from pyspark.sql import Window, functions as F")
_CODE_BLOCK = re.compile(r"<pre.*?</pre>", re.DOTALL)
_ONLY_CODE = re.compile(r"<code>[^<]*</code>|<pre.*</pre>", re.DOTALL)

Run = Callable[[str], Report]


def prove_questions(grader: Grader, lesson: Lesson, cancel: threading.Event) -> Findings:
    found = Findings()
    for index, check in enumerate(lesson.blocks):
        if not isinstance(check, Check):
            continue
        later = (block.id for block in lesson.blocks[index:] if isinstance(block, Example))
        earlier = prelude_of(lesson, next(later, ""))

        def run(source: str, earlier: tuple[Program, ...] = earlier) -> Report:
            # Most questions stand alone, and the earlier blocks are costly to run.
            report = grader.run(Program(source, prelude=(_IMPORT,)), cancel=cancel)
            if report.error and earlier:
                return grader.run(Program(source, prelude=(_IMPORT, *earlier)), cancel=cancel)
            return report

        if check.kind == "predict":
            _prediction(lesson.file, check, run, found)
        elif check.kind == "classify":
            _labels(lesson.file, check, run, found)
    return found


def _prediction(file: str, check: Check, run: Run, found: Findings) -> None:
    code = _CODE_BLOCK.search(check.question_html)
    answer = next(option.html for option in check.options if option.correct)
    if code is None or not _ONLY_CODE.fullmatch(answer):
        found.note(file, check.line, "Not tried: it needs a code block and an answer in backticks.")
        return
    report = run(text_of(code[0]))
    if report.error:
        found.problem(file, check.line, f"The question's code fails: {report.error.message}")
    elif report.stdout.split() != text_of(answer).split():
        message = f"The option marked [x] is not what Spark prints:\n{report.stdout.rstrip()}"
        found.problem(file, check.line, message)


def _labels(file: str, check: Check, run: Run, found: Findings) -> None:
    for option in check.options:
        code, label = text_of(option.html), "wide" if option.correct else "narrow"
        steps = run(f"result = {code}").steps if _ONLY_CODE.fullmatch(option.html) else ()
        if not steps:
            found.note(file, check.line, f"Not tried, since it is no whole expression: {code}")
        elif steps[-1].accepted != (label,):
            accepted = " or ".join(steps[-1].accepted)
            found.problem(file, check.line, f"`{code}` is marked {label}, but it is {accepted}.")
