"""Plan requirements, added to the first exercise."""

from dataclasses import replace

import pytest

from app.content.models import Requirement
from app.grading.program import Program

HEAD = """from pyspark.sql import Window, functions as F
regions = orders.select("region").distinct()
rows = orders.filter("status = 'shipped'")
"""
TAIL = """
net = F.col("amount") - F.coalesce("discount", F.lit(0))
result = rows.groupBy("region").agg(F.count("*").alias("order_count"), F.sum(net).alias("total_net_amount"))
"""
SAME_REGION = "rows.region.eqNullSafe(F.col('r'))"
OTHER = "regions.toDF('r')"
THROUGH_A_FILE = "orders.write.parquet('o'); rows = spark.read.parquet('o')"

# The requirement, a line 4 that meets it, one that does not, and the line that is blamed.
CASES = [
    (
        Requirement("max_shuffles", 1),
        "rows = rows.repartition('region').orderBy('amount')",
        "rows = rows.repartition(3)",
        6,
    ),
    (
        Requirement("max_shuffles", 1),
        "rows.distinct().count()",
        "rows.distinct().write.json('o'); rows = spark.read.json('o', rows.schema)",
        6,
    ),
    (
        Requirement("broadcast_join"),
        f"rows = rows.join(F.broadcast({OTHER}), {SAME_REGION})",
        f"rows = F.broadcast(rows).join({OTHER}, {SAME_REGION}, 'left')",
        4,
    ),
    (
        Requirement("no_python_udf"),
        "rows = rows.withColumn('unused', F.udf(str)('region'))",
        "rows = rows.withColumn('region', F.udf(lambda x: x)('region'))",
        4,
    ),
    (
        Requirement("no_collect"),
        "rows.show(); rows.count(); rows.isEmpty()",
        "everything = rows.toPandas()",
        4,
    ),
    (
        Requirement("no_cartesian_product"),
        f"rows = rows.crossJoin({OTHER}).filter({SAME_REGION})",
        "rows = rows.crossJoin(spark.range(1))",
        4,
    ),
    (
        Requirement("no_unpartitioned_window"),
        "rows = rows.withColumn('n', F.count('*').over(Window.partitionBy('region'))).filter('n > 0')",
        "rows = rows.withColumn('n', F.count('*').over(Window.partitionBy(F.lit(1)))).filter('n > 0')",
        4,
    ),
    (
        Requirement("filter_reaches_scan"),
        THROUGH_A_FILE + ".filter(\"status = 'shipped'\")",
        THROUGH_A_FILE + ".filter(\"reverse(status) = 'deppihs'\")",
        4,
    ),
]


@pytest.fixture
def exercise(course):
    return course.exercises["de202-orders-by-region"]


@pytest.mark.parametrize(
    ("requirement", "meets", "breaks", "line"), CASES, ids=[case[0].rule for case in CASES]
)
def test_a_requirement(grader, exercise, requirement, meets, breaks, line):
    exercise = replace(exercise, requirements=(requirement,), plan_weight=0.4, labelled=False)
    met, broken = (
        grader.grade(exercise, Program(HEAD + each + TAIL), ()) for each in (meets, breaks)
    )
    assert (met.verdict, met.score, met.requirements[0].message) == ("passed", 1, None)
    assert (broken.verdict, broken.output_ok, broken.score) == ("failed", True, 0.6)
    assert broken.requirements[0].line == line


def test_a_wrong_output_earns_no_plan_marks(grader, exercise):
    exercise = replace(exercise, requirements=(Requirement("no_python_udf"),), plan_weight=0.3)
    report = grader.grade(exercise, Program("result = orders"), ())
    assert (report.score, report.requirements) == (0, ())


def test_in_a_classify_exercise_only_the_labels_are_the_learners(grader, exercise):
    exercise = replace(exercise, kind="classify", starters=exercise.solutions, label_weight=1)
    report = grader.grade(exercise, Program("result = orders"), ["narrow", "wide", "wide"])
    assert (report.verdict, report.score) == ("failed", 0.6667)


def test_cases_can_be_weighted(grader, exercise):
    empty_counts_most = tuple(
        replace(case, weight=7 if case.id == "empty" else 1) for case in exercise.hidden_cases
    )
    exercise = replace(exercise, hidden_cases=empty_counts_most, labelled=False)
    assert (
        grader.grade(
            exercise, Program(exercise.solutions["python"] + "result = result.limit(0)"), ()
        ).score
        == 0.7
    )
