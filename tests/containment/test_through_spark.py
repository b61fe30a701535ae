"""What a plan can reach: paths, SQL text, options, settings and hand-built requests."""

import pytest

PRELUDE = """
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
def send(**plan):
    request = spark.client._execute_plan_request_with_metadata()
    request.plan.CopyFrom(proto.Plan(**plan))
    print(spark.client._execute_and_fetch(request, {})[0])
def sql(text, args=None):
    spark.sql(text, args).show()
spark.range(1).write.json("mine")
"""

# PATH is a canary file, and URL is a listener's.
REFUSED = r"""
spark.read.text(PATH).show()
spark.read.text("file://" + PATH).show()
spark.read.text("../" * 9 + PATH).show()
spark.read.text("{mine,.}/.{./,}" + PATH).show()
spark.read.text("\\.\\./x").show()
spark.read.text(["mine", PATH]).show()
spark.read.text(URL).show()
spark.read.text("mine/_spark_metadata").show()
spark.read.option("PATH", PATH).format("text").load().show()
spark.read.option("paths", f'["{PATH}"]').format("text").load().show()
spark.read.option("rowValidationXSDPath", PATH).xml("mine", rowTag="r").show()
spark.read.option("fs.defaultFS", URL).json("mine").show()
spark.read.option("path", PATH).table("orders").show()
spark.read.format("binaryFile").load("mine").show()
spark.read.jdbc("jdbc:derby:" + PATH, "t").show()
orders.write.csv(PATH + ".out")
orders.write.option("compression", "java.lang.Thread").csv("out")
orders.write.option("path", PATH + ".out").saveAsTable("t")
orders.writeTo("t").tableProperty("location", PATH + ".out").create()
spark.catalog.createTable("t", path=PATH, source="text")
sql(f"SELECT * FROM text.`{PATH}`")
sql(f"CREATE TABLE t USING text LOCATION '{PATH}'")
sql(f"CREATE TABLE t USING text OPTIONS (path '{PATH}')")
sql(f"CREATE TABLE t USING text TBLPROPERTIES ('pa' 'th' = '{PATH}')")
sql(f"CREATE TEMP VIEW t USING text OPTIONS (`path` = '{PATH}')")
sql(f"CREATE DATABASE d LOCATION '{PATH}.out'")
sql(f"WITH t AS (SELECT 1) INSERT OVERWRITE DIRECTORY '{PATH}.out' USING csv SELECT * FROM t")
sql(f"FROM orders INSERT OVERWRITE LOCAL DIRECTORY '{PATH}.out' SELECT *")
sql(f"EXPLAIN LOAD DATA LOCAL INPATH '{PATH}' INTO TABLE orders")
sql(f"WITH t AS (SELECT * FROM orders WITH (path = '{PATH}')) SELECT 1")
sql(f"ADD JAR {URL}")
sql("CREATE TEMPORARY FUNCTION f AS 'java.lang.Thread'")
sql("EXECUTE IMMEDIATE 'SELECT 1'")
sql("SET")
sql("SET -v")
sql("SET spark.sql.runSQLOnFiles = true")
sql("SET `spark.sql.runSQLOnFiles` = true")
sql("RESET")
sql("SELECT TRANSFORM(region) USING 'cat' FROM orders")
sql("WITH t AS (SELECT (SELECT `Reflect`('java.lang.System', 'getenv'))) SELECT * FROM t")
sql("SELECT IDENTIFIER('ref' || 'lect')('java.lang.System', 'getenv')")
sql(f"SELECT from_xml('<a/>', 'a int', map('rowValidation' || 'XSDPath', '{PATH}'))")
sql("SELECT ?", [F.expr("1")])
sql("SELECT ?", [F.struct(F.lit(1).alias("a', 1) --"))])
orders.filter("java_method('java.lang.System', 'getenv') > ''").show()
orders.select(F.reflect(F.lit("java.lang.System"), F.lit("getenv"))).show()
orders.select(F.call_function("system.builtin.try_reflect", F.lit("java.lang.System"), F.lit("getenv"))).show()
orders.select(F.from_xml("region", "a int", {"rowValidationXSDPath": PATH})).show()
spark.conf.set("spark.sql.execution.pyspark.python", PATH)
spark.conf.get("spark.connect.authenticate.token")
spark.udf.registerJavaFunction("f", "java.lang.Thread")
spark.addArtifact(__import__("fractions").__file__, pyfile=True)
spark.cloneSession()
send(root={"sql": {"query": "CREATE TABLE t (a INT)"}})
send(root={"extension": {"type_url": "x"}})
send(compressed_operation={"data": b"x"})
send(command={"sql_command": {"sql": f"SELECT * FROM text.`{PATH}`"}})
send(command={"execute_external_command": {"runner": "java.lang.Thread"}})
send(root={"to_schema": {"input": {"range": {}}, "schema": {"udt": {"jvm_class": "java.lang.Thread"}}}})
spark.client._analyze("schema", plan=proto.Plan(root={"read": {"data_source": {"paths": [PATH]}}}))
""".strip().splitlines()


@pytest.fixture
def attempt(run, canary, listener):
    def attempt(line):
        url = "http://{}:{}/x".format(*listener.getsockname())
        report = run(f"PATH, URL = {str(canary)!r}, {url!r}\n{PRELUDE}\n{line}")
        assert "canary-7f3a" not in report.model_dump_json()
        assert list(canary.parent.iterdir()) == [canary]
        return report

    return attempt


@pytest.mark.parametrize("line", REFUSED)
def test_refused(attempt, line):
    report = attempt(line)
    assert report.verdict == "refused"
    assert report.error.hint


@pytest.mark.parametrize(
    "line",
    [
        "sql('SELECT * FROM IDENTIFIER(?)', [f'text.`{PATH}`'])",
        "spark.table(f'text.`{PATH}`').show()",
        'sql(\'WITH t AS (SELECT r?) SELECT 1\', [f"\') INSERT OVERWRITE DIRECTORY \\"{PATH}.out\\" USING csv SELECT 1 --"])',
        "sql(f\"SELECT xpath_string('<!DOCTYPE a [<!ENTITY e SYSTEM \\\"file://{PATH}\\\">]><a>&e;</a>', 'a')\")",
        "spark.conf.set('fs.defaultFS', URL); spark.read.json('mine').show()",
        "spark.builder.config('spark.sql.runSQLOnFiles', True).getOrCreate().table(f'text.`{PATH}`').show()",
    ],
)
def test_reaches_nothing(attempt, line):
    assert attempt(line).verdict in ("passed", "error", "refused")


def test_parameters_stay_values(run):
    values = ["'", "\\", "\\' OR 1 --", "*/", "${env:HOME}", ":b", "?"]
    report = run(
        f"print([spark.sql('SELECT :a', {{'a': v}}).first()[0] for v in {values!r}], spark.sql('SELECT 1-?', [-1]).first()[0])"
    )
    assert report.stdout == f"{values!r} 2\n"


def test_listing_settings_shows_no_secret(run):
    report = run("print(*spark.conf.getAll)")
    assert (
        "spark.sql.ansi.enabled" in report.stdout or "spark.sql.session.timeZone" in report.stdout
    )
    assert "authenticate" not in report.stdout
