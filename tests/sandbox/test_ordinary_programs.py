"""Code as people bring it from tutorials and from work."""

import pytest

from app.grading.program import Program

IMPORTS = "from pyspark.sql import Row, Window, functions as F, types as T\nimport pandas as pd\n"

PRINTS = {
    "tutorial opening": (
        """
from pyspark.sql import SparkSession
spark = (SparkSession.builder.appName("demo").master("local[*]")
    .config("spark.executor.memory", "2g").config("spark.sql.shuffle.partitions", 4)
    .enableHiveSupport().getOrCreate())
print(spark.conf.get("spark.app.name"), spark.conf.get("spark.sql.shuffle.partitions"), spark.version)
spark.stop()
""",
        "demo 4 4.3.0",
    ),
    "default settings": (
        'print(*(spark.conf.get(f"spark.sql.{key}") for key in ["shuffle.partitions", "adaptive.enabled", "ansi.enabled"]))',
        "200 true true",
    ),
    "own settings": (
        'spark.conf.set("my.key", "v"); print(spark.conf.get("my.key"), spark.conf.get("no.key", "d"))',
        "v d",
    ),
    "ansi and time zone": (
        """
spark.conf.set("spark.sql.ansi.enabled", False)
spark.sql("SET spark.sql.session.timeZone=Asia/Tokyo")
print(*spark.sql("SELECT 1 / 0, string(timestamp_seconds(0))").first())
""",
        "None 1970-01-01 09:00:00",
    ),
    "ways to create": (
        """
import pyarrow as pa
sources = [[{"a": 1}], [Row(a=1)], pd.DataFrame({"a": [1]}), pa.table({"a": [1]})]
print([spark.createDataFrame(source).first().a for source in sources])
print(spark.createDataFrame([(n, "x" * 50) for n in range(50_000)]).count())
""",
        "[1, 1, 1, 1]\n50000",
    ),
    "ways out": (
        "df = spark.range(3); print(df.toPandas().id.sum(), df.toArrow().num_rows, len(list(df.toLocalIterator())), df.tail(1))",
        "3 3 3 [Row(id=2)]",
    ),
    "testing": (
        """
from pyspark.testing import assertDataFrameEqual, assertSchemaEqual
assertDataFrameEqual(spark.range(2), [Row(id=1), Row(id=0)])
assertSchemaEqual(orders.schema, orders.schema)
try:
    assertDataFrameEqual(spark.range(2), spark.range(3))
except AssertionError as error:
    print(error.getCondition())
""",
        "DIFFERENT_ROWS",
    ),
    "catching errors": (
        """
from pyspark.errors import AnalysisException, ArithmeticException, ParseException
for query in ["SELECT nope", "SELEC 1", "SELECT 1 / 0"]:
    try:
        spark.sql(query).collect()
    except (ParseException, AnalysisException, ArithmeticException) as error:
        print(type(error).__name__, error.getCondition())
""",
        "AnalysisException UNRESOLVED_COLUMN.WITHOUT_SUGGESTION\nParseException PARSE_SYNTAX_ERROR\n"
        "ArithmeticException DIVIDE_BY_ZERO",
    ),
    "sql parameters": (
        r"""
print(*spark.sql("SELECT :a + 1, :s", {"a": 1, "s": "it's \\"}).first(), *spark.sql("SELECT ?", [3]).first())
print(spark.sql("SELECT max({c}) FROM {df}", df=(df := spark.range(5)), c=df.id).first()[0])
print(spark.sql("SELECT count(*) > 0 FROM IDENTIFIER(:t) WHERE IDENTIFIER(:c) > 0", {"t": "orders", "c": "amount"}).first()[0])
""",
        "2 it's \\ 3\n4\nTrue",
    ),
    "sql shapes": (
        """
spark.sql("CREATE OR REPLACE TEMPORARY VIEW t AS SELECT * FROM VALUES ('a', 1), ('b', 2) t(k, v)")
print(*spark.sql("SELECT * FROM t PIVOT (sum(v) FOR k IN ('a', 'b'))").first())
print(spark.sql("SELECT x FROM t LATERAL VIEW explode(array(v, v)) e AS x EXCEPT SELECT 1").collect())
print(spark.sql("DESCRIBE t").count(), "t" in {row.tableName for row in spark.sql("SHOW TABLES").collect()})
print(spark.sql("EXPLAIN SELECT * FROM t").first()[0][:19])
print(spark.sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) FROM n |> AGGREGATE sum(i)").first()[0])
""",
        "1 2\n[Row(x=2)]\n2 True\n== Physical Plan ==\n6",
    ),
    "sql tables, variables and functions": (
        """
for statement in [
    "CREATE DATABASE IF NOT EXISTS db", "USE db", "CREATE TABLE t (a INT) USING parquet", "INSERT INTO t VALUES (1), (2)",
    "CREATE TABLE u USING csv OPTIONS (header 'true') AS SELECT * FROM t", "CACHE TABLE u", "DECLARE v = 1", "SET VAR v = 5",
    "CREATE TEMPORARY FUNCTION twice(x INT) RETURNS INT RETURN x * 2", "DROP TABLE t",
]:
    spark.sql(statement)
print(spark.sql("SELECT sum(twice(a)) + v FROM db.u").first()[0])
""",
        "11",
    ),
    "qualified names": (
        """
n = events.count()
print(spark.table("shop.bronze.events").count() == n, spark.read.table("`shop`.Bronze.events").count() == n)
first = events.columns[0]
spark.sql("CREATE TEMP VIEW v AS SELECT e.* FROM shop.bronze.events e")
print(spark.sql(f"SELECT events.{first} FROM shop.bronze.events UNION ALL SELECT {first} FROM v").count() == 2 * n)
print(spark.sql("DESCRIBE shop.bronze.events").count() == len(events.columns))
""",
        "True True\nTrue\nTrue",
    ),
    "own names win over the course's": (
        """
spark.range(2).createTempView("events")
spark.range(3).write.saveAsTable("orders")
print(spark.table("events").count(), spark.table("orders").count(), "region" in orders.columns)
""",
        "2 3 True",
    ),
    "python udfs": (
        """
from dataclasses import dataclass
@dataclass
class Rate:
    value: int
@F.udf("int")
def scaled(x):
    return x * Rate(3).value
spark.udf.register("scaled", scaled)
plain = F.udf(lambda x: x + 1, T.LongType(), useArrow=False)
print(spark.range(3).select(F.sum(scaled("id")), F.sum(plain("id")), F.expr("max(scaled(id))")).first()[:])
""",
        "(9, 6, 6)",
    ),
    "pandas udfs": (
        """
@F.pandas_udf("double")
def halved(values: pd.Series) -> pd.Series:
    return values / 2
@F.pandas_udf("double")
def mean(values: pd.Series) -> float:
    return values.mean()
df = spark.range(4).withColumn("k", F.col("id") % 2)
print(df.agg(mean(halved("id"))).first()[0])
print(df.groupBy("k").applyInPandas(lambda rows: rows.head(1), df.schema).count())
print(df.mapInPandas(lambda frames: (rows[rows.id > 0] for rows in frames), df.schema).count())
pairs = df.groupBy("k").cogroup(spark.range(2).groupBy("id"))
print(pairs.applyInPandas(lambda x, y: pd.DataFrame({"n": [len(x) + len(y)]}), "n long").collect())
""",
        "0.75\n2\n3\n[Row(n=3), Row(n=3)]",
    ),
    "udtfs": (
        """
from pyspark.sql.udtf import AnalyzeResult
@F.udtf(returnType="word string")
class Words:
    def eval(self, text):
        yield from ((word,) for word in text.split())
@F.udtf
class Same:
    @staticmethod
    def analyze(value):
        return AnalyzeResult(T.StructType().add("same", value.dataType))
    def eval(self, value):
        yield (value,)
spark.udtf.register("words", Words)
print(Words(F.lit("a b")).count(), spark.sql("SELECT * FROM words('c')").first()[0], Same(F.lit(1)).collect())
""",
        "2 c [Row(same=1)]",
    ),
    "files": (
        """
df = spark.range(4).withColumn("k", F.col("id") % 2)
df.write.mode("overwrite").option("header", True).csv("out/c")
df.write.json("./out/j")
df.write.partitionBy("k").parquet("out/p")
df.write.format("orc").option("path", "out/o").saveAsTable("t")
df.write.insertInto("t")
readers = [spark.read.csv("out/c", header=True), spark.read.json("out/j/*.json"), spark.read.load("out/p/k={0,1}"), spark.table("t")]
print([frame.count() for frame in readers])
""",
        "[4, 4, 4, 8]",
    ),
    "files that Python wrote": (
        """
import os, tempfile
with open("people.csv", "w") as file:
    file.write("name\\nA\\nB\\n")
print(spark.read.csv("people.csv", header=True).count(), spark.read.text(os.path.abspath("people.csv")).count())
with tempfile.TemporaryDirectory() as folder:
    spark.range(3).write.mode("overwrite").parquet(folder)
    print(spark.read.parquet(folder).count())
""",
        "2 3\n3",
    ),
    "reuse": (
        """
from pyspark import StorageLevel
df = spark.range(4).persist(StorageLevel.MEMORY_ONLY)
print(df.count(), df.storageLevel.useMemory, df.unpersist().checkpoint().localCheckpoint().count())
df.createGlobalTempView("g")
print(spark.newSession().sql("SELECT * FROM global_temp.g").count(), spark.catalog.dropGlobalTempView("g"))
""",
        "4 True 4\n4 True",
    ),
    "variant and xml": (
        """
df = spark.range(1).select(F.parse_json(F.lit('{"a": [1, 2]}')).alias("v"))
print(df.select(F.variant_get("v", "$.a[1]", "int")).first()[0], df.first().v.toPython())
print(spark.range(1).select(F.from_xml(F.lit("<r><a>1</a></r>"), "a int", {"mode": "FAILFAST"})).first()[0])
""",
        "2 {'a': [1, 2]}\nRow(a=1)",
    ),
    "the standard library": (
        """
import asyncio, datetime, hashlib, logging, sqlite3, sys, uuid, zoneinfo
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    print(list(pool.map(lambda n: spark.range(n).count(), range(4))))
print(asyncio.run(asyncio.sleep(0, "slept")), datetime.datetime(2020, 1, 1, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")).utcoffset())
if __name__ == "__main__":
    sys.exit(0)
""",
        "[0, 1, 2, 3]\nslept 9:00:00",
    ),
}


@pytest.mark.parametrize("name", PRINTS)
def test_prints(run, name):
    source, expected = PRINTS[name]
    report = run(IMPORTS + source)
    assert (report.verdict, report.error, report.stderr) == ("passed", None, "")
    assert report.stdout.strip() == expected


def test_the_courses_files_can_be_read_and_written_files_are_listed(run, course):
    path = next(path for path in course.playground.files if path.endswith(".csv"))
    report = run(
        f"spark.read.csv({path!r}).coalesce(1).write.json('copy'); print(len(open({path!r}).read()))"
    )
    assert int(report.stdout) > 0
    assert [file.partition("/")[0] for file in report.files] == ["copy", "copy"]


def test_notebook_habits(run):
    report = run(
        "print('a')\ndisplay(spark.range(1))\nprint('b')\nspark.range(2).display()\nspark.range(500)",
        notebook=True,
    )
    shown = [
        (each.position, len(each.table.rows), each.table.total_rows) for each in report.displays
    ]
    assert shown == [(2, 1, 1), (4, 2, 2), (4, 100, None)]
    assert run("1 + 1", notebook=True).stdout == "2\n"
    assert run("1 + 1").stdout == ""


def test_a_block_sees_earlier_blocks_but_not_their_output(run):
    prelude = (
        Program("print('early'); n = 3; result = orders"),
        Program("CREATE TEMP VIEW v AS SELECT 4", "sql"),
    )
    report = run("print(n, spark.table('v').first()[0])", prelude=prelude)
    assert (report.stdout, report.result) == ("3 4\n", None)
    assert "earlier block" in run("print(1)", prelude=(Program("nope"),)).error.message


def test_random_numbers_differ_between_runs(run):
    source = "import random, numpy; print(random.random()); print(numpy.random.rand())"
    first, second = (run(source).stdout.split() for _ in range(2))
    assert len({*first, *second}) == 4


@pytest.mark.parametrize(
    ("source", "nearest"),
    [
        ("orders.rdd.map(len)", "mapInPandas"),
        ("spark.sparkContext.parallelize([1])", "createDataFrame"),
        ("from pyspark import SparkContext; SparkContext.getOrCreate()", "createDataFrame"),
        ("sc.parallelize([1])", "createDataFrame"),
        ("spark.readStream.format('rate').load().printSchema()", "spark.read"),
        ("orders.writeStream.format('console').start()", "spark.read"),
        (
            "from pyspark.ml.feature import StringIndexer; StringIndexer(inputCol='region', outputCol='n').fit(orders)",
            "df.stat",
        ),
        ("orders.write.format('delta').save('t')", "Parquet"),
    ],
)
def test_what_is_not_offered_names_the_nearest_thing(run, source, nearest):
    report = run(source)
    assert report.error.line == 1
    assert nearest in report.error.hint
