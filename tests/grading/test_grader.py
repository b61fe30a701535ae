"""Submit, on the first exercise."""

import threading

import pytest

from app.grading.program import Program
from app.limits import Cancelled

F = "from pyspark.sql import Window, functions as F\n"
NET = 'F.col("amount") - F.coalesce("discount", F.lit(0))'
TOTALS = '.groupBy("region").agg(F.count("*").alias("order_count"), F.sum("net").alias("total_net_amount"))'
RIGHT = f"""{F}shipped = orders.filter("status = 'shipped'")
net = shipped.withColumn("net", {NET})
result = net{TOTALS}
"""
LABELS = ["narrow", "narrow", "wide"]


@pytest.fixture
def exercise(course):
    return course.exercises["de202-orders-by-region"]


@pytest.fixture
def grade(grader, exercise):
    return lambda source, labels=LABELS, language="python": grader.grade(
        exercise, Program(source, language), labels
    )


def test_a_right_answer_passes(grade):
    report = grade(RIGHT)
    assert (report.verdict, report.output_ok, report.score) == ("passed", True, 1)
    assert [(step.op, step.line) for step in report.steps] == [
        ("filter", 2),
        ("withColumn", 3),
        ("groupBy", 4),
    ]
    assert [case.hidden for case in report.cases] == [False, True, True, True]


@pytest.mark.parametrize(
    "source",
    [
        RIGHT.replace("orders.", 'spark.read.table("orders").'),
        RIGHT
        + "result.show(); result.printSchema(); result.explain(); result.cache(); spark.stop()",
        RIGHT.replace(
            "result = net", 'net.createOrReplaceTempView("v")\nresult = spark.table("v")'
        ),
        RIGHT.replace("result = net", "result = net.localCheckpoint()"),
        RIGHT.replace(
            "net = shipped", 'spark.conf.set("spark.sql.shuffle.partitions", 7)\nnet = shipped'
        ),
        RIGHT.replace(
            NET, 'F.udf(lambda a, d: a - (d or 0), "decimal(10,2)")("amount", "discount")'
        ),
        RIGHT.replace(
            "shipped = orders",
            'orders.createOrReplaceTempView("orders")\nshipped = spark.table("orders")',
        ),
    ],
)
def test_other_ways_to_write_it_pass(grade, source):
    report = grade(source)
    assert (report.verdict, report.error) == ("passed", None)


@pytest.mark.parametrize(
    "source",
    [
        RIGHT.replace(
            "\"status = 'shipped'\"",
            'F.col("status").isin([r.status for r in orders.collect() if r.status == "shipped"])',
        ),
        RIGHT + 'result.write.parquet("out")\nresult = spark.read.parquet("out")',
        RIGHT + 'result.write.saveAsTable("t")\nresult = spark.sql("FROM t SELECT *")',
        RIGHT + "result = spark.createDataFrame(result.collect(), result.schema)",
        RIGHT
        + 'n = orders.count()\nresult = result.filter(f"{n} = (SELECT count(*) FROM orders)")',
        RIGHT + 'result = result.filter("order_count <= (SELECT count(*) FROM orders)")',
        F
        + f"""wide = orders.groupBy("region").pivot("status").agg(F.count("order_id").alias("n"), F.sum({NET}).alias("t"))
if "shipped_n" not in wide.columns:
    wide = wide.withColumns({{"shipped_n": F.lit(0), "shipped_t": F.lit(0)}})
result = wide.filter("shipped_n > 0").selectExpr("region", "shipped_n order_count", "shipped_t total_net_amount")""",
    ],
)
def test_scripts_that_look_at_the_data_are_run_for_each_case(grade, source):
    report = grade(source, [])
    assert (report.output_ok, report.error) == (True, None)


def test_sql_passes(grade, exercise):
    assert grade(exercise.solutions["sql"] + ";\n", ["wide"], "sql").verdict == "passed"


def test_a_copy_of_the_visible_answer_fails_the_hidden_cases(grade, grader, exercise):
    rows = grader.run(Program(RIGHT), exercise).result.rows
    copied = [(region, int(count), float(total)) for region, count, total in rows]
    report = grade(
        f"result = spark.createDataFrame({copied}, 'region string, order_count long, total_net_amount double')",
        [],
    )
    assert [case.passed for case in report.cases] == [True, False, False, False]
    assert report.score == 0.175


def test_a_wrong_answer_is_shown_its_rows_for_the_visible_case_only(grade):
    report = grade(RIGHT.replace('F.coalesce("discount", F.lit(0))', 'F.col("discount")'))
    visible, *hidden = report.cases
    assert (report.verdict, report.output_ok) == ("failed", False)
    assert visible.missing.rows
    assert visible.extra.rows
    assert {(case.message, case.missing, case.extra) for case in hidden} == {(None, None, None)}


def test_a_wrong_label_costs_its_share(grade):
    report = grade(RIGHT, ["narrow", "wide", "wide"])
    assert (report.verdict, report.output_ok, report.score) == ("failed", True, 0.9)
    assert [step.labelled_right for step in report.steps] == [True, False, True]


@pytest.mark.parametrize("labels", [[], ["narrow"], [*LABELS, "wide"]])
def test_labels_that_do_not_fit_fail_with_the_output_judged(grade, labels):
    report = grade(RIGHT, labels)
    assert (report.verdict, report.output_ok, report.score) == ("failed", True, 0.7)


def test_labels_for_other_steps_use_no_attempt_and_reveal_nothing(grade, grader, exercise):
    labels = {step.key: step.kind for step in grader.run(Program(RIGHT), exercise).steps}
    assert grade("\n\n" + RIGHT, labels).verdict == "passed"
    report = grade(RIGHT + "result = result.distinct()", labels)
    assert (report.steps_changed, report.uses_attempt, report.cases) == (True, False, ())
    assert [step.kind for step in report.steps] == [None] * 4


def test_inputs_are_scrambled_and_in_several_partitions(grader, exercise):
    source = (
        F
        + "print(orders.select(F.spark_partition_id()).distinct().count(), *[r.order_id for r in orders.collect()])\nresult = orders"
    )
    partitions, *ids = map(int, grader.run(Program(source), exercise).stdout.split())
    as_authored = exercise.visible_case.rows["orders"]["order_id"].to_pylist()
    assert partitions > 1
    assert ids != as_authored
    assert sorted(ids) == sorted(as_authored)


@pytest.mark.parametrize(
    ("source", "verdict", "line", "words"),
    [
        ("x = 1\nresult = (", "error", 2, "never closed"),
        ("", "error", None, "empty"),
        ("x = 1\0", "error", None, "null bytes"),
        ("answer = orders", "error", None, "`result`"),
        ("x = 1\nresult = orders.count()", "error", 2, "must be a Spark DataFrame"),
        ("result = orders.toPandas()", "error", 1, "must be a Spark DataFrame"),
        ("def f():\n    return 1 / 0\nf()", "error", 2, "ZeroDivisionError"),
        ("import sys; sys.exit(3)", "error", 1, "SystemExit"),
        ("import os; os._exit(0)", "error", None, "stopped"),
        ("x = orders.select('amont')\ny = x.distinct()\nresult = y.limit(1)", "error", 1, "amont"),
        ("x = orders.select('amont')\ny = x.distinct()\ny.show()", "error", 1, "amont"),
        (
            "x = orders.selectExpr('int(status) s')\nresult = x.distinct()",
            "error",
            1,
            "cannot be cast",
        ),
        ("x = orders.filter('amount >')\nresult = x.distinct()", "error", 1, "Syntax error"),
        (
            F + "@F.udf\ndef f(x):\n    return x.nope\nresult = orders.select(f('region'))",
            "error",
            4,
            "nope",
        ),
        (
            "open('a.csv', 'w').write('seven')\n"
            "result = spark.read.csv('a.csv', 'n int', mode='FAILFAST')",
            "error",
            2,
            "Malformed records",
        ),
        ("print('x' * 2**20)", "limit", None, "printed output limit"),
        ("#" * 300_000, "limit", None, "source size limit"),
        ("x = spark.read.text('/data')\nresult = x.distinct()", "refused", 1, "private folder"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_plain_message_at_its_line(grade, source, verdict, line, words):
    report = grade(source)
    assert (report.verdict, report.error.line, report.score) == (verdict, line, 0)
    assert words in report.error.message
    assert not any(
        noise in report.error.model_dump_json() for noise in ("grpc", "\\tat ", ".scala:")
    )


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("SELECT region\nFROM orders\nWHERE amont > 1", 3),
        ("-- note\n\nSELECT region,\nFROM FROM orders", 4),
        ("-- nothing", None),
    ],
)
def test_sql_errors_have_their_line(grade, query, line):
    report = grade(query, language="sql")
    assert (report.verdict, report.error.line) == ("error", line)


def test_a_run_can_be_cancelled(grader):
    cancel = threading.Event()
    threading.Timer(0.5, cancel.set).start()
    with pytest.raises(Cancelled):
        grader.run(Program("spark.range(10**13).selectExpr('max(hash(id))').show()"), cancel=cancel)
    assert grader.run(Program("print(spark.range(3).count())")).stdout == "3\n"
