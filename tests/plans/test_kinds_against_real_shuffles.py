"""Random pipelines: where one label is accepted, it agrees with what Spark really shuffles."""

from hypothesis import given, settings
from hypothesis import strategies as st

SETUP = """
from pyspark.sql import Window, functions as F
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
spark.conf.set("spark.sql.adaptive.enabled", False)
spark.conf.set("spark.sql.shuffle.partitions", 3)
def opaque(frame):
    return frame.repartition(3).localCheckpoint()
def shuffles(frame):
    frame.collect()
    written = (m.value for node in frame.executionInfo.metrics._metrics for m in node.metrics if m.name == "shuffleRecordsWritten")
    return any(written)
start, other = (opaque(spark.range(n).selectExpr("id", "id % 4 k", "id * 7 % 5 v")) for n in (40, 12))
"""
COLUMNS = st.sampled_from(["id", "k", "v"])
WINDOWS = st.one_of(
    st.builds("Window.partitionBy({!r}).orderBy({!r})".format, COLUMNS, COLUMNS),
    st.builds("Window.orderBy({!r})".format, COLUMNS),
)
VALUES = st.one_of(
    st.builds("F.col({!r}) + 1".format, COLUMNS),
    st.builds("F.explode(F.array({!r}, {!r}))".format, COLUMNS, COLUMNS),
    st.builds("F.{}.over({})".format, st.sampled_from(["rank()", "sum('id')"]), WINDOWS),
)
SIDES = st.sampled_from(["other", "F.broadcast(other)", "other.hint('shuffle_hash')"])
# Each keeps the columns id, k and v, and leaves some rows.
STEPS = st.one_of(
    st.builds("x.withColumn('v', {})".format, VALUES),
    st.builds("x.select('id', 'k', ({}).alias('v'))".format, VALUES),
    st.builds("x.filter('{} >= 0')".format, COLUMNS),
    st.builds(
        "x.{}({!r})".format,
        st.sampled_from(["orderBy", "sortWithinPartitions", "repartition", "repartitionByRange"]),
        COLUMNS,
    ),
    st.builds(
        "x.{}({})".format, st.sampled_from(["repartition", "coalesce", "limit"]), st.integers(1, 5)
    ),
    st.builds("x.dropDuplicates([{!r}])".format, COLUMNS),
    st.builds(
        "x.{}('id', 'k').agg(F.max('v').alias('v'))".format, st.sampled_from(["groupBy", "rollup"])
    ),
    st.just("x.agg(*[F.max(name).alias(name) for name in ('id', 'k', 'v')])"),
    st.builds("x.{}(other)".format, st.sampled_from(["union", "unionByName"])),
    st.builds(
        "x.join({}, ['id', 'k', 'v'], {!r})".format,
        SIDES,
        st.sampled_from(["left", "right", "full"]),
    ),
    st.builds(
        "spark.sql('SELECT {} FROM {{x}} {}', x=x)".format,
        st.sampled_from(["*", "DISTINCT *"]),
        st.sampled_from(["", "DISTRIBUTE BY k", "SORT BY k"]),
    ),
)


@settings(max_examples=12)
@given(st.lists(STEPS, min_size=3, max_size=5))
def test_kinds_agree_with_executed_shuffles(run, steps):
    # Each step is tried on its own, on a copy of its input, and then joins the pipeline.
    lines = (
        f"x = opaque(result); print(shuffles({step})); x = result; result = {step}"
        for step in steps
    )
    report = run(SETUP + "result = start\n" + "\n".join(lines))
    assert report.error is None
    executed = ["wide" if word == "True" else "narrow" for word in report.stdout.split()]
    ours = [step for step in report.steps if step.line > SETUP.count("\n")]
    for step, kind in zip(ours, executed, strict=True):
        assert kind in step.accepted
