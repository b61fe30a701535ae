"""Answers to built-in exercises other than those that `check` tries."""

from dataclasses import replace
from pathlib import Path

import pytest

from app.grading.program import Program

ORDERS = "de202-orders-by-region"
EVENTS = "bronze-to-silver-events"
REPAIR = "keep-the-new-dataframe"

# A typical slip, as an edit to the model solution, and a case that is there to catch it.
SLIPS = [
    (ORDERS, "python", 'F.count("*")', 'F.count("region")', "edges"),
    (ORDERS, "python", 'F.sum("net_amount")', 'F.sum_distinct("net_amount")', "edges"),
    (ORDERS, "python", '== "shipped"', '!= "cancelled"', "visible"),
    (ORDERS, "sql", "WHERE", "WHERE amount > 0 AND", "edges"),
    (ORDERS, "sql", "WHERE", "WHERE region IN ('north', 'south', 'east', 'west') AND", "large"),
    (EVENTS, "python", 'try_cast("int")', 'try_cast("double")', "edges"),
    (EVENTS, "sql", "is_test IS NOT TRUE", "full_name NOT LIKE 'Test %'", "edges"),
    (EVENTS, "sql", "try_cast(quantity", "cast(nullif(quantity, 'n/a')", "edges"),
    (REPAIR, "python", 'F.round(F.col("amount") / 10, 2)', 'F.col("amount") / 10', "edges"),
]

# Written from the tasks, and as unlike the model solutions as they allow.
LANGUAGES = {".py": "python", ".sql": "sql"}
OTHER_ANSWERS = sorted(
    path for path in Path(__file__).with_name("other_answers").iterdir() if path.suffix in LANGUAGES
)


def grade_with_right_labels(grader, exercise, program):
    steps = grader.run(program, exercise).steps
    return grader.grade(
        exercise, program, [step.accepted[0] for step in steps] if exercise.labelled else []
    )


@pytest.mark.parametrize(("name", "language", "right", "wrong", "case_id"), SLIPS)
def test_a_typical_slip_is_caught(grader, course, name, language, right, wrong, case_id):
    exercise = course.exercises[name]
    source = exercise.solutions[language].replace(right, wrong)
    bare = replace(exercise, labelled=False, open=False, wrong_answers=())
    report = grader.grade(bare, Program(source, language), ())
    assert not report.output_ok
    assert case_id in {case.id for case in report.cases if not case.passed}, report


@pytest.mark.parametrize("path", OTHER_ANSWERS, ids=lambda path: path.name)
def test_an_answer_written_another_way_passes(grader, course, path):
    exercise, language = course.exercises[path.stem], LANGUAGES[path.suffix]
    program = Program(path.read_text(), language)
    assert program.source != exercise.solutions.get(language)
    report = grade_with_right_labels(grader, exercise, program)
    assert report.verdict == "passed", report


def test_every_exercise_has_been_answered_another_way(course):
    written = {name for name, exercise in course.exercises.items() if exercise.kind != "classify"}
    assert sorted(written - {path.stem for path in OTHER_ANSWERS}) == []


def test_only_the_grouping_is_wide_in_the_first_exercise(grader, course):
    exercise = course.exercises[ORDERS]
    program = Program(exercise.solutions["python"])
    assert grader.grade(exercise, program, ["narrow", "narrow", "wide"]).verdict == "passed"
    mislabelled = grader.grade(exercise, program, ["narrow", "narrow", "narrow"])
    assert (mislabelled.verdict, mislabelled.output_ok) == ("failed", True)
