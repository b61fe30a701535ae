"""Which calls are steps, and what they are called."""

import pytest


@pytest.fixture
def steps(run):
    def steps(source, language="python"):
        report = run(source.lstrip("\n"), language)
        assert report.error is None
        return [(step.op, step.line, step.kind) for step in report.steps]

    return steps


def test_a_step_has_its_own_spelling_and_the_line_of_its_name(steps):
    assert steps("""
result = (
    orders
    .where("amount > 1")
    .na
    .fill(0)
    .groupby(
        "region",
    )
    .pivot("status", ["shipped"])
    .count()
    .sort("region")
)""") == [
        ("where", 3, "narrow"),
        ("fill", 5, "narrow"),
        ("groupby", 6, "wide"),
        ("sort", 11, "wide"),
    ]


def test_sources_marks_and_unused_calls_are_not_steps(steps):
    assert steps("""
from pyspark.sql import functions as F
unused = orders.distinct()
names = spark.createDataFrame([("north", "N")], ["region", "code"])
left = spark.read.table("orders").alias("o").cache().observe("n", F.count("*"))
result = left.join(F.broadcast(names.hint("merge")), "region")
""") == [("join", 5, "narrow")]


def test_naming_columns_yourself_is_a_step(steps):
    assert steps('result = spark.createDataFrame([(1,)], "a int").toDF("b")') == [
        ("toDF", 1, "narrow")
    ]


def test_a_grouping_kept_in_a_variable_is_one_step(steps):
    assert steps("""
grouped = orders.groupBy("region")
result = grouped.count()
""") == [("groupBy", 1, "wide")]


def test_steps_are_in_the_order_of_the_calls_when_branches_meet(steps):
    assert steps("""
kept = orders.filter("amount > 1")
right = kept.groupBy("region").count()
left = kept.select("region")
result = left.join(right, "region")
""") == [
        ("filter", 1, "narrow"),
        ("groupBy", 2, "wide"),
        ("select", 3, "narrow"),
        ("join", 4, "wide"),
    ]


def test_helpers_transform_and_reduce_keep_their_lines(steps):
    assert steps("""
from functools import reduce
from pyspark.sql import DataFrame
def tidy(frame):
    return frame.drop("discount")
parts = [orders.transform(tidy) for _ in range(3)]
both = reduce(DataFrame.unionByName, parts)
again = reduce(lambda x, y: x.union(y), [both, both])
result = again[again.amount > 1][["region"]]
""") == [
        ("drop", 4, "narrow"),
        ("unionByName", 6, "narrow"),
        ("union", 7, "narrow"),
        ("filter", 8, "narrow"),
        ("select", 8, "narrow"),
    ]


def test_a_loop_is_one_step_for_each_kind(steps):
    assert steps("""
from pyspark.sql import Window, functions as F
result = orders
for value in [F.lit(1), F.count("*").over(Window.partitionBy("region")), F.lit(2)]:
    result = result.withColumn(f"c{len(result.columns)}", value)
""") == [("withColumn", 4, "narrow"), ("withColumn", 4, "wide")]


def test_a_loop_of_300_calls(steps):
    assert steps("""
from pyspark.sql import functions as F
result = orders
for n in range(300):
    result = result.withColumn(f"c{n}", F.col("order_id") + n)
result = result.groupBy("c299").count()
""") == [("withColumn", 4, "narrow"), ("groupBy", 5, "wide")]


@pytest.mark.parametrize(
    "passage",
    [
        'x.createOrReplaceTempView("v"); y = spark.table("v")',
        'x.createOrReplaceTempView("orders"); y = spark.table("ORDERS")',
        'x.createGlobalTempView("v"); y = spark.table("global_temp.v")',
        "y = x.checkpoint()",
        "y = x.localCheckpoint(eager=False)",
    ],
)
def test_steps_carry_through_views_and_checkpoints(steps, passage):
    source = f"x = orders.distinct()\n{passage}\nresult = y.select(y.region)"
    assert steps(source) == [("distinct", 1, "wide"), ("select", 3, "narrow")]


def test_steps_carry_through_sql_and_its_views(steps):
    assert steps("""
orders.filter("amount > 1").createGlobalTempView("kept")
spark.sql("CREATE TEMP VIEW totals (r, n) AS SELECT region, count(*) FROM global_temp.kept GROUP BY 1")
spark.sql("SELECT r FROM totals").createOrReplaceTempView("names")
orders.distinct().createOrReplaceTempView("shadowed")
result = spark.sql('''
    WITH shadowed AS (SELECT region FROM orders)
    SELECT r FROM names UNION ALL SELECT r FROM totals UNION ALL SELECT region FROM shadowed''')
""") == [("filter", 1, "narrow"), ("sql", 2, "wide"), ("sql", 3, "narrow"), ("sql", 5, "narrow")]


def test_a_view_can_be_redefined_from_itself(steps):
    assert steps("""
orders.distinct().createOrReplaceTempView("v")
spark.table("v").checkpoint().select("region").createOrReplaceTempView("v")
result = spark.sql("SELECT * FROM v ORDER BY 1")
""") == [("distinct", 1, "wide"), ("select", 2, "narrow"), ("sql", 3, "wide")]


def test_the_calls_in_a_subquery_are_steps(steps):
    assert steps("""
from pyspark.sql import functions as F
peers = orders.alias("p").where(F.col("p.region") == F.col("o.region").outer())
mean = peers.agg(F.avg("amount"))
result = orders.alias("o").where(F.col("amount") > mean.scalar())
""") == [("where", 2, "narrow"), ("agg", 3, "wide"), ("where", 4, "wide")]


def test_each_statement_of_a_sql_script_is_a_step(steps):
    script = "-- a; b\nCREATE TEMP VIEW v AS SELECT DISTINCT ';' FROM orders;\n\nSELECT * FROM v; /* end */"
    assert steps(script, "sql") == [("sql", 2, "wide"), ("sql", 4, "narrow")]


def test_a_key_survives_edits_elsewhere_but_not_to_its_step(run):
    before = run('result = orders.filter("amount > 1").select("region")').steps
    after = run("# note\nresult = (orders\n .filter( 'amount > 1' )\n .select('status'))").steps
    assert before[0].key == after[0].key
    assert before[1].key != after[1].key
    assert before[1].code == 'select("region")'
