"""What the built-in lessons say about Spark beyond what `check` tries."""

import html
import re

import pytest

from app.content.loader import load_course
from app.content.models import Check, Example
from app.grading.program import Program
from app.resources import BUNDLE_ROOT

LESSONS = {lesson.id: lesson for lesson in load_course(BUNDLE_ROOT).lessons}
IMPORT = "from pyspark.sql import functions as F\n"
CHECKS = {
    block.id: block
    for lesson in LESSONS.values()
    for block in lesson.blocks
    if isinstance(block, Check)
}


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def code_in(check):
    return text_of(re.search(r"<pre.*</pre>", check.question_html, re.DOTALL)[0])


def run_after(grader, lesson, example_id, source, language="python"):
    earlier = lesson.snippets_before(example_id)
    prelude = tuple(Program(snippet.source, snippet.language) for snippet in earlier)
    return grader.run(Program(source, language, prelude, notebook=True))


def test_the_lines_said_to_fail_loudly_do(grader):
    for option in CHECKS["which-fail-loudly"].options:
        report = grader.run(Program(f"{IMPORT}bronze = events\n{text_of(option.html)}.show()"))
        assert report.verdict == ("error" if option.correct else "passed"), option


def test_the_lines_said_to_start_work_do(grader):
    # Reading any row of this table raises, so an error shows that Spark started.
    trap = "orders = orders.filter(F.assert_true(F.col('order_id') < 0).isNull())\n"
    for option in CHECKS["which-lines-start-work"].options:
        report = grader.run(Program(IMPORT + trap + text_of(option.html)))
        assert report.verdict == ("error" if option.correct else "passed"), option


def test_the_pipeline_said_to_have_two_stages_has_one_shuffle(grader):
    report = grader.run(Program(f"{IMPORT}{code_in(CHECKS['count-the-stages'])}.explain()"))
    assert report.stdout.count("Exchange") == 1


@pytest.mark.parametrize(
    ("lesson_id", "frame", "kinds"),
    [
        ("narrow-and-wide", "speeds", ["narrow", "narrow", "narrow", "wide", "wide"]),
        ("columns-rows-and-structure", "silver", ["narrow"] * 4),
    ],
)
def test_a_worked_example_has_the_kinds_in_its_table(grader, lesson_id, frame, kinds):
    lesson = LESSONS[lesson_id]
    examples = (block for block in lesson.blocks if isinstance(block, Example))
    example = next(block for block in examples if f"{frame} = (" in block.snippets[0].source)
    report = run_after(grader, lesson, example.id, f"{example.snippets[0].source}result = {frame}")
    assert [step.kind for step in report.steps] == kinds
