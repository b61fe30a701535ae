"""Mistakes that raise nothing, and the correct programs that look like them."""

import pytest

from app.feedback.findings import from_finding
from app.grading.execution import Task
from app.grading.program import Program

NEVER_INTENDED = [
    ('orders.withColumn("a", F.lit(1))', "orders = orders.withColumn("),
    ('(orders  # <-\n  .groupBy("region")\n  .agg(F.sum("amount")))', "Assign"),
    (
        "def tidy(df):\n    df.dropna()  # <-\n    return df\ntidy(orders).count()",
        "df = df.dropna(",
    ),
    ("for c in orders.columns:\n    orders.na.fill(0, c)", "new DataFrame"),
    ("orders.limit(1).show", "show()"),
    ("print(orders.shape[0])", "orders.count()"),
    ("orders.net = orders.amount - 1", 'withColumn("net"'),
    ("x = orders.where(orders.discount != None)", "orders.discount.isNotNull()"),
    ('from pyspark.sql.functions import col as c, lit\nx = c("discount") == lit(None)', "isNull()"),
    ('def f(df):\n    return df.filter(df["discount"] == None)  # <-\nx = f(orders)', "isNull()"),
    ('x = orders.where("discount = null")', "IS NULL"),
    ('x = spark.sql("""SELECT * FROM orders\n  WHERE discount <> NULL""")', "IS NOT NULL"),
    ('sep = "|"  # <-\nx = F.split(orders.region, pattern=sep)', '"[|]"'),
    ('from pyspark.sql.functions import *\nx = split("region", ".")', '"[.]"'),
    ("x = orders.selectExpr(\"split(region, '.')\")", "regular expression"),
    ('x = F.regexp_replace("region", "$", "")', '"[$]"'),
    ('x = F.date_format("day", "dd/mm/yyyy")', "dd/MM/yyyy"),
    ('x = F.to_timestamp("day", "yyyy-mm-dd HH:mm:ss")', "yyyy-MM-dd HH:mm:ss"),
    ('x = F.to_timestamp("day", "yyyy-MM-dd HH:MM")', "HH:mm"),
    ('x = ~orders.region.isin("a", None)', "None"),
    ('orders.withColumnRenamed("regoin", "area").show()', '"region"'),
    ('x = orders.withColumnsRenamed({"area": "region"})', "old name first"),
    ('x = orders.where("amount > 1" and "amount < 9")', "AND"),
    ('x = orders.region == ("a" or "b")', 'orders.region.isin("a", "b")'),
    ('x = orders.sort("amount", descending=True)', "ascending=False"),
    ('x = F.lit(f"{orders.region}!")', "F.concat"),
    ('x = orders.region.like("n*")', '"n%"'),
    ("print(orders.count)", "orders.count()"),
    ("for row in orders:  # <-\n    pass", "orders.collect()"),
]
LOOK_ALIKES = """
import re
import pandas as pd
names = ["b", "a"]
names.sort()
{1}.union({2})
pd.DataFrame({"a": [1]}).drop(columns="a", inplace=True)
orders.toPandas().dropna(inplace=True)
orders.cache()
orders.limit(1).show()
orders.count()
orders.groupBy("region").count().collect()
orders.createOrReplaceTempView("o")
spark.sql("CREATE TEMP VIEW v AS SELECT 1")
try:
    orders.select("nope")
except Exception:
    pass
row = orders.first()
print(row.discount == None, row["discount"] == None, orders.first()["discount"] != None)
print(orders.agg(F.max("discount")).collect()[0][0] is None, orders.schema is None)
condition = orders.amount > 1
print(condition is None, condition is not None)
print("a.b".split(".", 1), re.split("[.]", "."), str.split("a|b", "|"))
parts = [F.split("region", r"\\."), F.split("region", ",|;")]
masked = F.regexp_replace("region", ".", "*")
times = [F.date_format("t", "mm:ss"), F.date_format("t", "yyyy-MM-dd HH:mm"), F.date_format("t", "yyyyMMddHHmm")]
safe = orders.where("discount <=> NULL OR status = '= null' -- = NULL").where(orders.region.isin("a", None))
reused = ["b", "a"]
reused.sort()
reused = pd.DataFrame({"a": [1]})
reused.dropna(inplace=True)
reused = orders
wanted = None
if wanted == None:
    wanted = orders.where(f"amount > {orders.count()} OR {orders.columns[0]} > 1").amount
def peek(df):
    print(df.columns)
    return df
orders.transform(peek)
blank = F.udf(lambda value: value == None)
result = orders.withColumnRenamed("REGION", "area").withColumnRenamed("area", "zone").select(F.explode(F.array()))
"""

PEOPLE = """people = spark.createDataFrame(
    [(1, "a", "7", 5, ["x"]), (2, "a", "10", None, []), (3, None, "9", 2, None)],
    "id int, team string, age string, bonus int, pets array<string>")
teams = spark.createDataFrame([("a", 1), ("a", 2)], "team string, floor int")
"""
MAY_BE_INTENDED = [
    ('result = people.select(\n  "id",\n  F.posexplode("pets"),  # <-\n)', "posexplode_outer"),
    ('result = people.where(~people.team.isin("b"))', 'F.col("team").isNull()'),
    ('result = people.where("bonus <> 5")', 'F.col("bonus").isNull()'),
    (
        "barred = [r.team for r in people.collect()]\nresult = people.where(~people.team.isin(barred))",
        "left_anti",
    ),
    ("pay = people.id + people.bonus  # <-\nresult = people.agg(F.sum(pay))", 'F.coalesce("bonus"'),
    ('result = people.select(F.concat("team", "age"))', "concat_ws"),
    ('result = people.selectExpr("count(bonus)")', 'count("*")'),
    ('result = people.select(F.when(people.id > 1, "x").when(people.id > 2, "y"))', "otherwise"),
    ('result = people.agg(F.max("age"))', 'F.col("age").cast'),
    ('result = people.sort("age")', 'F.col("age").cast'),
    ('w = Window.orderBy("id")  # <-\nresult = people.select(F.avg("id").over(w))', "running"),
    ('result = people.select("team", "age").unionAll(people.select("age", "team"))', "unionByName"),
    ('result = people.join(teams, people.team == teams.team, "left")', "more than once"),
    ('result = people.join(teams.limit(1), "team")', '"left"'),
    (
        'x = people.join(teams.limit(1), "team", "left")\nresult = x.where("floor > 0")',
        "before the join",
    ),
    ('result = people.sort("id").drop_duplicates(["team"])', "row_number"),
]
SOUND = """
w = Window.orderBy("id")
kept = people.where((people.bonus != 5) | people.bonus.isNull()).dropDuplicates(["id"])
joined = kept.join(teams.groupBy("team").count(), "team", "left").where(F.col("count").isNull())
result = joined.select(
    F.explode_outer("pets"), F.coalesce(people.bonus + 1, F.lit(0)), F.rank().over(w),
    F.sum(F.when(people.id > 1, 1)).over(w.rowsBetween(-1, 0)), F.when(people.id > 0, 1),
).union(joined.select("team", "id", F.lit(1), F.lit(1), F.lit(1)))
"""


@pytest.fixture
def findings(grader):
    def findings(source):
        task = Task(Program(source), [grader.visible_inputs(None)], "grading", examine="rows")
        execution = grader.runner.execute(task)
        assert (execution.failure, execution.finished.raised) == (None, None)
        return [from_finding(each) for each in execution.finished.findings]

    return findings


@pytest.mark.parametrize(("source", "words"), NEVER_INTENDED, ids=lambda text: text[:60])
def test_run_warns_of_what_is_never_intended(run, marked, source, words):
    source, line = marked(source)
    report = run(source)
    assert report.verdict == "passed", report.error
    assert [(each.line, words in each.hint) for each in report.warnings] == [(line, True)], report


def test_sql_is_warned_too(run):
    (warning,) = run("SELECT *\nFROM orders\nWHERE discount = NULL", "sql").warnings
    assert (warning.line, "IS NULL" in warning.hint) == (3, True)


def test_look_alikes_draw_no_warning(run, marked):
    report = run(marked(LOOK_ALIKES)[0])
    assert (report.error, report.warnings) == (None, ())


def test_the_last_line_of_a_lesson_block_is_shown_and_not_thrown_away(run):
    assert run("orders.limit(1)", notebook=True).warnings == ()


@pytest.mark.parametrize(("source", "words"), MAY_BE_INTENDED, ids=lambda text: text[:60])
def test_the_rows_show_what_may_be_intended(findings, marked, source, words):
    source, line = marked(PEOPLE + source)
    found = findings(source)
    assert [(each.line, words in each.hint) for each in found] == [(line, True)], found


def test_run_says_nothing_of_what_may_be_intended(run, marked):
    source = PEOPLE + 'result = people.where(people.bonus != 5).select(F.explode("pets"))'
    assert run(marked(source)[0]).warnings == ()


def test_careful_code_has_no_findings(findings, marked):
    assert findings(marked(PEOPLE + SOUND)[0]) == []
