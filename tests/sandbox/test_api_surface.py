"""Every public method is exercised or has a reason, so that a Spark upgrade shows what is new."""

import re

import pytest
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.group import GroupedData
from pyspark.sql.connect.readwriter import DataFrameReader, DataFrameWriter, DataFrameWriterV2

SETUP = """
from pyspark.sql import DataFrame, functions as F
df = spark.createDataFrame([(1, 1, 1.5), (2, 1, None), (3, 2, 2.5)], "id long, k long, v double")
other = spark.range(3)
grouped = df.groupBy("k")
@F.udtf(returnType="n long")
class Ids:
    def eval(self, row): yield (row[0],)
def use(line):
    value = eval(line)
    if isinstance(value, DataFrame): value.collect()
"""

EXERCISED = {
    DataFrame: """
df.agg(F.max("v")).alias("x").cache().checkpoint().localCheckpoint().persist().unpersist()
df.select(df.colRegex("`i.*`")).selectExpr("id + 1 id").filter("id > 1").where("id > 1").toDF("n")
df.withColumn("a", df.id).withColumns({"b": df.k}).withColumnRenamed("a", "c").withColumnsRenamed({"b": "d"}).drop("c")
df.withMetadata("id", {"a": 1}).to(df.schema).transform(lambda x: x).toJSON()
df.distinct().dropDuplicates().drop_duplicates(["k"]).dropna().fillna(0).replace(1, 2).na.drop()
df.sample(0.5).sampleBy("k", {1: 1.0}).orderBy("k").sort("id").sortWithinPartitions("id").offset(1).limit(1)
df.repartition(2).repartitionByRange("id").repartitionById(2, df.k.cast("int")).coalesce(1).randomSplit([1.0])[0]
df.join(other.hint("broadcast"), "id").crossJoin(other).lateralJoin(spark.range(1))
df.nearestByJoin(other, F.abs(df.id - other.id), 1, "exact", "distance")
df.select("id").zip(df.select("k")).zipWithIndex()
df.union(df).unionAll(df).unionByName(df).intersect(df).intersectAll(df).subtract(df.limit(1)).exceptAll(df)
df.unpivot("id", ["k"], "a", "b").melt("id", ["b"], "c", "d").select("id", "d").transpose()
df.groupBy("k").count().groupby("k").count().cube("k").count().rollup("k").count().groupingSets([["k"]], "k").count()
df.describe().union(df.summary()).collect(), df.crosstab("id", "k").count(), df.freqItems(["k"]).first()
df.approxQuantile("v", [0.5], 0), df.corr("id", "k"), df.cov("id", "k"), df.stat.corr("id", "k")
df.head(), df.take(1), df.tail(1), df.isEmpty(), df.toArrow(), df.toPandas(), list(df.toLocalIterator())
df.show(), df.printSchema(), df.explain(), df.columns, df.dtypes, df.executionInfo, df.sparkSession
df.isLocal(), df.isStreaming, df.is_cached, df.storageLevel, df.inputFiles(), df.sameSemantics(df), df.semanticHash()
df.createTempView("a"), df.createOrReplaceTempView("a"), df.createGlobalTempView("a"), df.createOrReplaceGlobalTempView("a"), df.registerTempTable("b")
df.where(other.exists()).where(df.id > other.agg(F.min("id")).scalar()).observe("n", F.count("id"))
df.withColumn("t", F.timestamp_seconds("id")).withWatermark("t", "1 second")
Ids(df.asTable()).mapInPandas(lambda x: x, "n long").mapInArrow(lambda x: x, "n long")
df.foreach(len), df.foreachPartition(list)
df.write.json("meta"), (files := spark.read.json("meta")).select(files.metadataColumn("_metadata")).collect(), df.writeTo("v2").create()
df.pandas_api().shape
""",
    GroupedData: """
grouped.agg({"v": "max"}).union(grouped.count()).union(grouped.avg("v")).union(grouped.mean("v"))
grouped.max("v").union(grouped.min("v")).union(grouped.sum("v")).join(grouped.pivot("id").count())
grouped.applyInPandas(lambda x: x, df.schema).union(grouped.applyInArrow(lambda x: x, df.schema))
grouped.apply(F.pandas_udf(lambda x: x, df.schema, F.PandasUDFType.GROUPED_MAP))
grouped.cogroup(other.groupBy("id")).applyInArrow(lambda x, _: x, df.schema)
""",
    DataFrameWriter: """
df.write.mode("overwrite").option("header", True).options(sep=";").partitionBy("k").format("csv").save("a")
df.write.csv("b"), df.write.json("c"), df.write.orc("d"), df.write.parquet("e"), df.write.xml("f", rowTag="r"), df.toJSON().write.text("g")
df.write.bucketBy(2, "k").sortBy("id").saveAsTable("t"), df.write.insertInto("t"), df.write.clusterBy("k").saveAsTable("u")
""",
    DataFrameReader: """
(rows := df.coalesce(1)).write.csv("b"), rows.write.json("c"), rows.write.orc("d"), rows.write.parquet("e"), rows.write.xml("f", rowTag="r")
spark.read.schema(df.schema).option("mode", "FAILFAST").options(sep=",").format("csv").load("b").union(spark.read.orc("d")).union(spark.read.parquet("e"))
spark.read.csv("b").join(spark.read.json("c")).join(spark.read.text("c")).join(spark.read.xml("f", rowTag="r")).join(spark.read.table("orders"))
""",
    DataFrameWriterV2: """
df.writeTo("t").using("csv").option("sep", ";").options(header=True).partitionedBy("k").create()
df.writeTo("u").clusterBy("k").create()
""",
}

STREAMING = "Structured Streaming is not offered"
NEEDS_TABLE_FORMAT = "needs a table format such as Delta, on stock Spark too"
NOT_EXERCISED = {
    "rdd": "Spark Connect has none",
    "plot": "needs plotly, which is not installed",
    "jdbc": "there is no network",
    "tableProperty": "a property can name a path",
    **dict.fromkeys(
        [
            "writeStream",
            "dropDuplicatesWithinWatermark",
            "applyInPandasWithState",
            "transformWithState",
            "transformWithStateInPandas",
        ],
        STREAMING,
    ),
    **dict.fromkeys(
        ["mergeInto", "changes", "append", "createOrReplace", "overwrite", "overwritePartitions"],
        NEEDS_TABLE_FORMAT,
    ),
    "DataFrameWriterV2.replace": NEEDS_TABLE_FORMAT,
}


@pytest.mark.parametrize("owner", EXERCISED, ids=lambda owner: owner.__name__)
def test_every_public_method_is_exercised_or_excused(owner):
    called = set(re.findall(r"\.(\w+)", EXERCISED[owner]))
    unaccounted = {
        name
        for name in dir(owner)
        if name[0] != "_"
        and name not in called
        and not {name, f"{owner.__name__}.{name}"} & NOT_EXERCISED.keys()
    }
    assert unaccounted == set()


def _batches():
    for owner, text in EXERCISED.items():
        lines = text.strip().splitlines()
        for start in range(0, len(lines), 5):
            yield pytest.param(lines[start : start + 5], id=f"{owner.__name__}-{start}")


@pytest.mark.parametrize("lines", list(_batches()))
def test_the_methods_work(run, lines):
    report = run(SETUP + "\n".join(f"use({line!r})" for line in lines))
    assert report.error is None
