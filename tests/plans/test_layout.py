"""Cases run as one task each only when that cannot change a verdict."""

from dataclasses import replace

import pyarrow as pa
import pytest

from app.content.models import Comparison, OrderKey
from app.engine.results import split_by_case
from app.grading.program import Program

IMPORTS = "from pyspark.sql import Window, functions as F\n"
# Each is right on one partition, and wrong on several.
LEAN_ON_ONE_PARTITION = {
    "ids": (
        "result = orders.select(F.row_number().over(Window.orderBy('order_id')).alias('n'))",
        "result = orders.select((F.monotonically_increasing_id() + 1).alias('n'))",
    ),
    "ids in SQL": (
        "result = orders.select(F.row_number().over(Window.orderBy('order_id')).alias('n'))",
        "result = spark.sql('SELECT `Monotonically_Increasing_Id`() + 1 AS n FROM orders')",
    ),
    "ids behind a view": (
        "result = orders.select(F.lit(0).alias('n'))",
        "orders.selectExpr('spark_partition_id() n').createTempView('v')\nresult = spark.table('v')",
    ),
    "limit": (
        "result = orders.orderBy('order_id').limit(3)",
        "result = orders.sortWithinPartitions('order_id').limit(3)",
    ),
    "limit in SQL": (
        "result = orders.orderBy('order_id').offset(3)",
        "result = spark.sql('SELECT * FROM orders SORT BY order_id OFFSET 3')",
    ),
    "dropDuplicates": (
        "result = orders.groupBy('status').agg(F.min('order_id').alias('order_id'))",
        "result = orders.select('status', 'order_id').sortWithinPartitions('order_id').dropDuplicates(['status'])",
    ),
    "collect_list": (
        "result = orders.agg(F.sort_array(F.collect_list('order_id')).alias('ids'))",
        "result = orders.sortWithinPartitions('order_id').agg(F.collect_list('order_id').alias('ids'))",
    ),
    "a pandas UDF": (
        "result = orders.select(F.min('order_id').over(Window.partitionBy()).alias('n'))",
        "result = orders.select(F.pandas_udf(lambda s: s * 0 + s.min(), 'int')('order_id').alias('n'))",
    ),
}


@pytest.fixture
def grade(grader, course, request):
    def grade(solution, answer, **changes):
        exercise = replace(
            course.exercises["de202-orders-by-region"],
            id="layout",
            version=request.node.name,
            solutions={"python": IMPORTS + solution},
            labelled=False,
            open=False,
            wrong_answers=(),
            **changes,
        )
        return grader.grade(exercise, Program(IMPORTS + answer), ()).verdict

    return grade


@pytest.mark.parametrize("name", LEAN_ON_ONE_PARTITION)
def test_an_answer_that_leans_on_one_partition_fails(grade, name):
    solution, answer = LEAN_ON_ONE_PARTITION[name]
    assert (grade(solution, solution), grade(solution, answer)) == ("passed", "failed")


def test_an_order_that_holds_only_within_a_partition_fails(grade):
    ordered = Comparison(order_by=(OrderKey("order_id"),))
    solution = "result = orders.orderBy('order_id')"
    answer = "result = orders.sortWithinPartitions('order_id')"
    assert grade(solution, answer, comparison=ordered) == "failed"


def spelt_apart(expression):
    """The same rows, from a plan that has to run each case on its own."""
    return f"result = {expression}.withColumn('id', F.monotonically_increasing_id()).drop('id')"


# Each would be wrong if the rows of one case met those of another.
@pytest.mark.parametrize(
    "expression",
    [
        "orders.agg(F.count('*').alias('n'), F.max('amount').alias('most'))",
        "orders.filter('false').agg(F.count('*').alias('n'))",
        "orders.select('status').distinct()",
        "orders.rollup('status').agg(F.countDistinct('region').alias('n'))",
        "orders.select('status').union(orders.select('region')).distinct()",
        "orders.select('status').exceptAll(orders.filter('amount > 50').select('status'))",
        "orders.join(orders.groupBy('status').count(), 'status', 'full')",
        "orders.join(F.broadcast(orders.groupBy('status').count()), 'status')",
        "orders.crossJoin(orders.agg(F.count('*').alias('n')))",
        "orders.repartition(2).groupBy('status').count()",
        "orders.coalesce(1).groupBy('status').count()",
        "spark.sql('SELECT order_id, (SELECT count(*) FROM orders) n FROM orders')",
        "spark.sql('SELECT * FROM orders WHERE order_id NOT IN (SELECT order_id + 1 FROM orders)')",
        "spark.sql('SELECT 1 AS one')",
    ],
)
def test_cases_that_share_a_plan_never_share_rows(grade, expression):
    assert grade(spelt_apart(expression), f"result = {expression}") == "passed"


def test_rows_go_to_their_case_in_whatever_order_the_cases_ran():
    combined = pa.table({"case": [1, 1, 0, 3], "n": [2, 1, 5, 7]})
    assert [rows["n"].to_pylist() for rows in split_by_case(combined, 4)] == [[5], [2, 1], [], [7]]
