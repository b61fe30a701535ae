"""An error points at the line of the mistake, and its hint speaks in the learner's own names."""

import pytest

from app.feedback.parsing import parse

ERRORS = [
    (
        "orders.where(orders.amount > 5 | orders.order_id == 2)",
        "(orders.amount > 5) | (orders.order_id == 2)",
    ),
    (
        'orders.where(F.col("status") == "open" & F.col("amount") > 5).show()',
        '(F.col("status") == "open") & (F.col("amount") > 5)',
    ),
    (
        'x = orders.where(F.col("amount") > 5 & F.col("discount").isNull())  # <-\nx.show()',
        "parentheses",
    ),
    (
        "x = (orders\n  .where(\n    (orders.amount > 5)\n    and (orders.amount < 9)  # <-\n  ))",
        "(orders.amount > 5) & (orders.amount < 9)",
    ),
    (
        "def big(c):\n    return c > 5 or c < 0  # <-\norders.where(big(orders.amount))",
        "(c > 5) | (c < 0)",
    ),
    ("orders.where(not orders.discount.isNull())", "~orders.discount.isNull()"),
    ("orders.where(5 < orders.amount < 9)", "(5 < orders.amount) & (orders.amount < 9)"),
    ('orders.where(orders.region in ["a", "b"])', 'orders.region.isin(["a", "b"])'),
    ('orders.where("th" in orders.region)', 'orders.region.contains("th")'),
    ('orders.withColumn("s", "big" if orders.amount > 5 else "small")', "F.when(orders.amount > 5"),
    ("if orders.amount > 5:  # <-\n    print(1)", "F.when("),
    (
        'wanted = "region" != "north"  # <-\norders.where(wanted).show()',
        'F.col("region") != "north"',
    ),
    ('orders.filter("amount" > 100)', 'F.col("amount") > 100'),
    ('orders.select(F.when("status" == "open", 1))', 'F.col("status") == "open"'),
    ("orders.filter(orders.discount is None).show()", "orders.discount.isNull()"),
    ('orders.filter(status="open")', 'F.col("status") == "open"'),
    ('orders["vat"] = 0.2', 'orders = orders.withColumn("vat", F.lit(0.2))'),
    ('orders["amount"] += 1', "withColumn"),
    ('del orders["status"]', 'orders.drop("status")'),
    ('orders.columns = list("abcde")', "toDF"),
    ('orders.withColumn("country", "UK")', 'F.lit("UK")'),
    ('rate = 2\norders.withColumn(\n  "r",\n  rate,  # <-\n)', "F.lit(rate)"),
    ('orders.withColumns({"r": 2})', "F.lit(2)"),
    ('orders.select(F.coalesce("discount", 0))', "F.lit(0)"),
    ('orders.groupBy("region").agg(min("amount"))', 'F.min("amount")'),
    ('orders.groupBy("region").agg(max("amount").alias("m"))', 'F.max("amount")'),
    ('orders.select(max("amount")).show()', 'F.max("amount")'),
    ("orders.agg(sum(orders.amount))", "F.sum(orders.amount)"),
    ("orders.select(max(orders.amount, orders.discount))", "F.greatest("),
    ("orders.select(abs(orders.amount))", "F.abs(orders.amount)"),
    ("orders.select(len(orders.region))", "F.length(orders.region)"),
    ("from pyspark.sql.functions import *\nprint(sum([1, 2]))", "built-in"),
    ('g = orders.groupby("region")  # <-\ng.orderBy("region")', "agg"),
    ("x = orders.limit(3).printSchema()  # <-\ny = x\ny.count()", "returns None"),
    ('x = (orders\n  .limit(3)\n  .show()  # <-\n  .select("region"))', "returns None"),
    ('x = orders.show()  # <-\norders.join(x, "region")', "returns None"),
    ('x = orders.show()  # <-\nx["region"]', "returns None"),
    ("def tidy(df):\n    df = df.limit(1)  # <-\ntidy(orders).show()", "return"),
    ('rows = orders.take(2)  # <-\nrows.select("region")', "limit"),
    ("orders.first().show()", "limit"),
    ('orders.groupby("region").amount.sum()', "agg"),
    ('orders.limit(9).groupBy("status").show()', "agg"),
    ('orders.groupby("region")["amount"].sum()', "agg"),
    ("n = orders.count()  # <-\nn.show()", "groupBy"),
    ('x = (orders\n  .with_column("a", F.lit(1))  # <-\n  .limit(1))', "`withColumn`"),
    ('orders.group_by("region")', "`groupBy`"),
    ('orders.orderby("region")', "`orderBy`"),
    ('orders.fitler("amount > 1")', "`filter`"),
    ("orders.where(orders.discount.is_null())", "`isNull`"),
    ("orders.where(orders.discount.isNull)", "isNull()"),
    ('orders.select(orders["region"].str.upper())', 'F.upper(orders["region"])'),
    ('orders.select("amount".alias("a"))', 'F.col("amount").alias'),
    ('F.colaesce("a")', "`coalesce`"),
    ('orders.merge(orders, on="region")', "orders.join("),
    ("orders.loc[orders.amount > 1].show()", "filter"),
    ("x = orders.iloc[0]  # <-\nx.show()", "limit"),
    ("rows, width = orders.shape", "orders.count()"),
    ("n = orders.shape[0]  # <-\norders.limit(n).show()", "orders.count()"),
    ("len(orders)", "orders.count()"),
    ("orders.columns()", "orders.columns`"),
    ("orders.dropna(inplace=True)", "assign"),
    ('t = orders.groupBy("region").count()\nt.orderBy(t.count.desc())', 'F.col("count")'),
    ('t = orders.groupBy("region").count()\nt.select(t.count).show()', 'F.col("count")'),
    ('t = orders.groupBy("region").count()\nt.withColumn("d", t.count * 2)', 'F.col("count")'),
    ('orders.select(col("amount"))', "import col"),
    ("orders.select(amount)", '"amount"'),
    ("order.show()", "`orders`"),
    ('x = orders.select(\n  "region",\n  "amonut",  # <-\n)\nx.limit(1).show()', "`amount`"),
    (
        'x = orders.groupBy("region").agg(\n  F.sum("amont"),  # <-\n)\nresult = x.limit(1)',
        "`amount`",
    ),
    ("c = orders.regoin  # <-\nresult = orders.select(c)", "`region`"),
    ('x = orders.groupBy("region").count()\nresult = x.select("amount")', "earlier step"),
    ('result = orders.where("status = shipped")', "'shipped'"),
    ('result = orders.select(F.concat("region", "-", "status"))', 'F.lit("-")'),
    ('x = orders.withColumnRenamed("amnt", "total")  # <-\nx.select("total").show()', '"amount"'),
    ('spark.sql("""\n  SELECT region,\n    amont -- # <-\n  FROM orders""").show()', "`amount`"),
    (
        'a = orders.alias("a").join(orders.alias("b"), "order_id")\nresult = a.groupBy("region").count()',
        "alias",
    ),
    ('result = orders.select(F.col("region") + " " + F.col("status"))', "F.concat"),
    ('c = F.col("region").cast("double")  # <-\nresult = orders.select(c).distinct()', "try_cast"),
    (
        'c = F.element_at(F.split("region", "-"), 4)  # <-\nresult = orders.select(c)',
        "try_element_at",
    ),
    ('c = F.split("region", "-").getItem(4)  # <-\nresult = orders.select(c)', "F.get("),
    (
        "c = orders.amount / (orders.order_id * 0)  # <-\nresult = orders.select(c)",
        "F.try_divide(orders.amount, orders.order_id * 0)",
    ),
    ('c = F.to_date("region", "yyyy-MM-dd")  # <-\nresult = orders.select(c)', "try_to_date"),
    ('x = orders.unionByName(orders.drop("status"))  # <-\nx.show()', "allowMissingColumns"),
    (
        'w = Window.orderBy("amount")\nr = F.lag("amount")  # <-\nresult = orders.select(r)',
        ".over(w)",
    ),
    ('w = Window.partitionBy("region")  # <-\nresult = orders.select(F.rank().over(w))', "orderBy"),
    ('result = orders.select("region", F.sum("amount"))', "groupBy"),
    ('result = orders.where(F.sum("amount") > 1)', "agg"),
    ('result = orders.where(F.rank().over(Window.orderBy("amount")) == 1)', "withColumn"),
    ("orders.where(orders.amount = 1)", "=="),
    ('t = orders.groupBy("region").count()\nt.where(t.count == 1)', 'F.col("count")'),
    ('result = orders.where(~orders.status == "open")', '~(orders.status == "open")'),
    ('x = orders.agg(F.sum("amount")).alias("total")  # <-\nx.select("total").show()', "inside"),
    ('orders.drop(columns=["amount"])', 'drop("a", "b")'),
    ('F.rank.over(Window.orderBy("amount"))', "F.rank()"),
    ('result = orders.select(orders.amount.cast("integr"))', "`int`"),
    ('orders.join(orders, "region", "status")', "`left_anti`"),
    ('x = orders.join(orders.drop("region"), "region")  # <-\nx.show()', "right side lacks"),
    ("orders.where(orders.amount > 1, orders.amount < 9)", "(...) & (...)"),
    ('orders.withColumn(orders.amount * 2, "twice")', "name comes first"),
    ('orders.groupBy("region").agg(total=F.sum("amount"))', '.alias("total")'),
    ('unwanted = ["status"]\norders.drop(unwanted)', "drop(*unwanted)"),
    ('x = orders.limit("3")  # <-\nx.show()', "whole number"),
    ("orders.select(orders.amount // 2)", "F.floor(orders.amount / 2)"),
    ("F.concat([orders, orders])", "unionByName"),
    ('orders.orderBy("amount").desc()', "belongs to a Column"),
    ('result = orders.orderBy("amount desc")', 'F.desc("amount")'),
    ('result = orders.select("amount * 2")', 'F.expr("amount * 2")'),
    ('result = orders.select("region" "amount")', '"region", "amount"'),
    ('orders.where(orders.region == "a" | "b")', 'orders.region.isin("a", "b")'),
    ('orders.where(orders.region == ["a", "b"])', 'orders.region.isin(["a", "b"])'),
    ("result = orders.where(\"amount > 1 & status = 'open'\")", "`AND`"),
    ("x = orders.limit(1),  # <-\nx.show()", "comma"),
    ('for F in "ab":  # <-\n    pass\nF.col("amount")', "another name"),
    ('result = orders.select(F.when(orders.amount > 1, "big").otherwise(0))', "every branch"),
    ("result = orders.select(orders.region + orders.status)", "F.concat"),
    ('spark.read("a.csv")', "spark.read.parquet(path)"),
    ('spark.read.csv("nowhere.csv").show()', "write the file first"),
    ('orders.first()["amonut"]', "`amount`"),
    ('orders.collect()["amount"]', "rows[0]"),
    ('x = orders.limit(1)\n.select("region")', "continue a chain"),
]
SQL_ERRORS = [
    ("SELECT region,\n  amount,\nFROM orders", 2, "comma"),
    ("SELECT TOP 3 * FROM orders", 1, "`LIMIT`"),
    ("SELECT region + '!' FROM orders", 1, "concat"),
    ("SELECT sum(amount) AS total FROM orders\nWHERE total > 5", 2, "`HAVING`"),
    ("SELECT * FROM orders\nWHERE rank() OVER (ORDER BY amount) = 1", 2, "subquery"),
]


@pytest.mark.parametrize(("source", "words"), ERRORS, ids=lambda text: text[:60])
def test_an_error_has_its_line_and_a_hint(run, marked, source, words):
    source, line = marked(source)
    report = run(source)
    assert report.verdict == "error"
    assert (report.error.line, words in (report.error.hint or "")) == (line, True), report.error
    assert report.error.detail


@pytest.mark.parametrize(("sql", "line", "words"), SQL_ERRORS)
def test_an_error_in_sql_has_its_line_and_a_hint(run, sql, line, words):
    error = run(sql, "sql").error
    assert (error.line, words in error.hint) == (line, True), error


def test_the_hint_uses_the_learners_name_for_the_functions(run):
    error = run('import pyspark.sql.functions as sf\norders.withColumn("n", 1)').error
    assert "sf.lit(1)" in error.hint


def test_sparks_own_words_are_kept(run):
    error = run("SELECT amont FROM orders", "sql").error
    assert error.hint == "Did you mean `amount`?"
    assert error.detail.startswith("[UNRESOLVED_COLUMN")


@pytest.mark.parametrize(
    "source",
    [
        'sum(["a", "b"])',
        '"a" > 1',
        "{}['amount']",
        "x = None\nx.strip()",
        "[1].show()",
        '",".join(1)',
    ],
)
def test_an_error_in_plain_python_gets_no_advice_about_spark(run, source):
    error = run(source).error
    assert (error.hint, error.message) == (None, error.detail)


@pytest.mark.parametrize(
    "source",
    ["(" * 5_000, "x = " + "[" * 90 + "]" * 90, "x = " + "-" * 15_000 + "1", "1" * 15_000, "\0"],
    ids=lambda text: text[:8],
)
def test_hostile_source_gives_no_tree(source):
    assert parse(source) is None


def test_a_very_long_expression_still_gets_its_error(run):
    report = run("x = orders.amount" + " + 1" * 400 + " and 2")
    assert (report.verdict, report.error.line) == ("error", 1)
