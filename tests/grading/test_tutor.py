"""What a wrong Submit is told, and what it is never told."""

from dataclasses import replace
from pathlib import Path

import pytest

from app.cli.printing import print_report
from app.content.models import WrongAnswer
from app.grading import tutor
from app.grading.execution import Runner
from app.grading.program import Program
from app.grading.report import Report

RIGHT = """from pyspark.sql import functions as F
shipped = orders.filter("status = 'shipped'")
net = F.col("amount") - F.coalesce("discount", F.lit(0))
result = shipped.groupBy("region").agg(F.count("*").alias("order_count"), F.sum(net).alias("total_net_amount"))
"""
FORGETS_NULLS = RIGHT.replace('F.coalesce("discount", F.lit(0))', 'F.col("discount")')
# Only hidden cases have this region.
LOSES_ISLANDS = RIGHT + "result = result.filter(~F.col('region').eqNullSafe('isl' + 'ands'))"
KNOWN = WrongAnswer("nulls", "python", FORGETS_NULLS, "A null discount means none.")


@pytest.fixture
def grade(grader, course, monkeypatch):
    monkeypatch.setattr(tutor, "_SHRINKING_SECONDS", 120)  # a busy machine must not cut it short
    exercise = replace(course.exercises["de202-orders-by-region"], labelled=False, wrong_answers=())
    return lambda source, language="python", **changes: grader.grade(
        replace(exercise, **changes), Program(source, language), ()
    )


def test_a_wrong_output_gets_a_diff_and_its_likely_cause(grade, capsys):
    report = grade(FORGETS_NULLS)
    assert report.cases[0].diff.key == ("region",)
    assert [case.diff for case in report.cases[1:]] == [None] * 3
    assert [(each.line, "coalesce" in each.hint) for each in report.warnings] == [(3, True)]
    assert report.counterexample is None
    assert Report.model_validate_json(report.model_dump_json()) == report
    print_report(Path("answer.py"), report)
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("expected", "yours", " *", "line 3: `discount`"))


def test_a_right_answer_costs_one_execution_and_draws_no_warning(grade, monkeypatch):
    grade(RIGHT)
    tasks, execute = [], Runner.execute
    monkeypatch.setattr(
        Runner, "execute", lambda self, task: tasks.append(task) or execute(self, task)
    )
    report = grade(RIGHT, wrong_answers=(KNOWN,))
    assert (report.verdict, report.warnings, len(tasks)) == ("passed", (), 1)


def test_what_the_model_solution_also_does_is_not_blamed(grade):
    other = {"id": "nulls-intended", "solutions": {"python": FORGETS_NULLS}}
    report = grade(FORGETS_NULLS + "result = result.limit(1)", **other)
    assert (report.verdict, report.warnings) == ("failed", ())


def test_a_known_wrong_answer_is_recognised_by_its_behaviour(grade):
    query = "SELECT region, count(*) order_count, sum(amount - discount) total_net_amount FROM orders WHERE status = 'shipped' GROUP BY 1"
    assert [each.message for each in grade(query, "sql", wrong_answers=(KNOWN,)).warnings] == [
        KNOWN.message
    ]
    assert grade(query + " LIMIT 1", "sql", wrong_answers=(KNOWN,)).warnings == ()


def test_an_open_exercise_shrinks_a_large_case_to_one_row(grade, capsys):
    report = grade(
        RIGHT.replace("'shipped'", "'shipped' AND order_id NOT BETWEEN 1500 AND 1520"), open=True
    )
    example = report.counterexample
    (row,) = example.inputs[0].table.rows
    assert (example.case_id, example.minimal, row[2]) == ("large", True, "shipped")
    assert 1500 <= int(row[0]) <= 1520
    assert (len(example.expected.rows), example.actual.rows) == (1, ())
    print_report(Path("answer.py"), report)
    assert row[0] in capsys.readouterr().out


def test_a_counterexample_can_be_an_error(grade):
    source = RIGHT.replace(
        "net = ", "net = 0 / F.when(F.col('region').isNull(), 0).otherwise(1) + "
    )
    example = grade(source, open=True).counterexample
    assert ([row[1] for row in example.inputs[0].table.rows], example.actual) == ([None], None)
    assert (example.error.line, "try_divide" in example.error.hint) == (3, True)


def test_any_other_exercise_reveals_only_the_authors_message(grade):
    known = WrongAnswer("far", "python", LOSES_ISLANDS, "Keep every region.")
    report = grade(LOSES_ISLANDS, open=False, wrong_answers=(known,))
    assert [each.message for each in report.warnings] == [known.message]
    assert report.counterexample is None
    assert "islands" not in report.model_dump_json()


def test_running_out_of_time_leaves_a_true_counterexample(grade, monkeypatch):
    monkeypatch.setattr(tutor, "_SHRINKING_SECONDS", 0)
    report = grade(LOSES_ISLANDS, open=True)
    assert (report.verdict, report.counterexample.minimal) == ("failed", False)


def test_a_failure_of_the_tutor_changes_no_verdict(grade, monkeypatch):
    before = grade(FORGETS_NULLS)
    monkeypatch.setattr(tutor, "table_diff", None)
    after = grade(FORGETS_NULLS)
    assert (after.verdict, after.score, after.cases[0].diff) == ("failed", before.score, None)
