"""The kind of the last step of each expression. The expected labels are model-labelled."""

import pytest

SETUP = """
from pyspark.sql import Window, functions as F
a = spark.createDataFrame([(i, i % 3, i * 1.5) for i in range(9)], "id int, k int, va double")
b = spark.createDataFrame([(i, i % 2, str(i)) for i in range(6)], ["id", "k", "vb"])
a.createOrReplaceTempView("a")
b.createOrReplaceTempView("b")
by_k = Window.partitionBy("k").orderBy("id")
"""

NARROW = """
a.select("id")
a.filter("id > 1")
a.filter(F.lit(False))
a.withColumn("x", F.col("id") * 2)
a.select(F.explode(F.array("id", "k")))
a.sortWithinPartitions("id")
a.union(b.select("id", "k", "id"))
a.unionByName(b, allowMissingColumns=True)
a.sample(0.5, 1)
a.sampleBy("k", {1: 0.5}, 1)
a.randomSplit([1.0, 1.0], 3)[0]
a.unpivot("id", ["k"], "name", "value")
a.na.drop()
a.fillna(0)
a.replace(1, 2)
a.toDF("x", "y", "z")
a.toJSON()
a.where(F.col("id") > b.select(F.avg("id")).scalar())
a.groupBy("k").count().filter("count > 1")
a.groupBy("k").count().drop("absent")
a.groupBy("k").agg(F.sum("va")).filter(F.sum("va") > 1)
a.orderBy("id").select("k")
a.limit(0).select("k")
a.withColumn("u", F.udf(lambda x: x)("id"))
a.mapInPandas(lambda frames: frames, a.schema)
a.withColumn("CollectMetrics 0, \\n+- Exchange hashpartitioning", F.lit(1))
a.lateralJoin(spark.tvf.explode(F.array(F.col("id").outer())))
spark.sql("SELECT id, explode(array(1, 2)) FROM a WHERE k > 0")
spark.sql("SELECT * FROM {totals}", totals=a.groupBy("k").count())
spark.sql("SELECT id FROM a UNION ALL SELECT id FROM b")
spark.sql("SELECT * FROM a SORT BY id")
"""
WIDE = """
a.groupBy("k").count()
a.groupBy("id").pivot("k", [0, 1, 2]).count()
a.groupBy("id").pivot("k").count()
a.rollup("k").count()
a.select(F.sum("id"))
a.selectExpr("count(*)")
a.agg(F.max("id"))
a.withColumn("n", F.row_number().over(by_k))
a.withColumn("n", F.sum("id").over(Window.orderBy("id")))
a.join(b, "id")
a.join(b, a.id == b.id, "left_anti")
a.join(b.hint("shuffle_hash"), "id")
a.join(F.broadcast(b), "id", "full")
F.broadcast(a).join(b, "id", "left")
a.repartition("id").join(b, "k")
a.distinct()
a.dropDuplicates(["k"])
a.orderBy("id")
a.groupBy("k").agg(F.sum("va")).orderBy(F.sum("va").desc())
a.repartition(4)
a.repartition(1)
a.repartition(4).repartition(3)
a.repartitionByRange(3, "id")
a.hint("repartition", 3)
a.select("id").intersect(b.select("id"))
a.select("id").exceptAll(b.select("id"))
a.select("id").subtract(b.select("id"))
a.describe()
a.summary()
a.crosstab("id", "k")
a.select("id", "va").transpose()
a.groupBy("k").applyInPandas(lambda frame: frame, a.schema)
a.filter("id > (SELECT avg(id) FROM b)")
a.alias("x").where(b.where(F.col("x.id").outer() == b.id).exists())
spark.range(1, numPartitions=1).orderBy("id")
spark.range(10).groupBy("id").count()
spark.createDataFrame([(1,)], ["id"]).distinct()
spark.createDataFrame([], "id int").groupBy("id").count()
orders.groupBy("region").count()
spark.sql("SELECT k, count(*) FROM a GROUP BY k")
spark.sql("WITH a AS (SELECT DISTINCT k FROM a) SELECT * FROM a")
spark.sql("SELECT * FROM a, b WHERE a.id = b.id")
spark.sql("SELECT * FROM a ORDER BY id LIMIT 2")
"""
USUALLY_NARROW = """
a.join(F.broadcast(b), "id")
a.join(b.hint("broadcast").select("id"), "id", "left")
a.crossJoin(F.broadcast(b))
a.coalesce(1)
spark.sql("SELECT /*+ BROADCAST(b) */ * FROM a JOIN b USING (id)")
"""
USUALLY_WIDE = """
a.crossJoin(b)
a.join(b, a.id < b.id)
a.join(b, a.id < b.id, "left")
a.limit(3)
a.limit(0)
a.offset(2)
a.orderBy("id").limit(3)
a.limit(5).limit(3)
a.repartition(4, "k").groupBy("k").count()
a.coalesce(1).groupBy("k").count()
a.coalesce(1).orderBy("k")
a.groupBy("k").count().distinct()
a.withColumn("n", F.rank().over(by_k)).withColumn("m", F.lag("id").over(by_k))
a.groupBy("k").count().join(b.groupBy(F.col("k").cast("int").alias("k")).count(), "k")
spark.sql("SELECT * FROM a LIMIT 2")
"""
CASES = [
    (expression, kind, accepted)
    for expressions, kind, accepted in [
        (NARROW, "narrow", ("narrow",)),
        (WIDE, "wide", ("wide",)),
        (USUALLY_NARROW, "narrow", ("narrow", "wide")),
        (USUALLY_WIDE, "wide", ("narrow", "wide")),
    ]
    for expression in expressions.strip().splitlines()
]


@pytest.mark.parametrize(("expression", "kind", "accepted"), CASES, ids=[case[0] for case in CASES])
def test_kind_of_last_step(run, expression, kind, accepted):
    report = run(f"{SETUP}result = {expression}")
    assert report.error is None
    assert (report.steps[-1].kind, report.steps[-1].accepted) == (kind, accepted)


def test_an_ignored_hint_is_explained(run):
    report = run(f'{SETUP}result = a.join(F.broadcast(b), "id", "full")')
    assert "ignores the broadcast hint" in report.steps[-1].reason


def test_work_that_a_later_step_discards_is_still_wide(run):
    report = run(
        f'{SETUP}result = a.withColumn("n", F.rank().over(by_k)).orderBy("n").select("id")'
    )
    assert [step.kind for step in report.steps] == ["wide", "wide", "narrow"]


def test_the_scripts_own_settings_and_cache_change_no_kind(run):
    report = run(f"""{SETUP}
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "1g")
spark.conf.set("spark.sql.shuffle.partitions", 1)
joined = a.join(b, "id").cache()
joined.count()
result = joined.groupBy("vb").count()
""")
    assert [step.accepted for step in report.steps] == [("wide",), ("wide",)]
