import threading

import pytest

from app.grading.program import Program
from app.limits import Cancelled
from app.xray.examine import examine

LATE_FILTER = """result = (
    rides.orderBy("km")
    .join(stations, "station_id")
    .filter(F.col("rider") == "member")
    .groupBy("district")
    .count()
)"""


@pytest.fixture
def xray(grader):
    def xray(source, language="python", **options):
        prelude = (Program("from pyspark.sql import functions as F"),)
        return examine(grader, Program(source, language, prelude), **options)

    return xray


def ops_by_stage(found):
    return [
        [found.steps[work.step].op for work in stage.work if work.step is not None]
        for stage in found.stages
    ]


def changes(found):
    return {(c.kind, None if c.step is None else found.steps[c.step].line) for c in found.changes}


def test_steps_stand_where_spark_ran_them(xray):
    found = xray(LATE_FILTER)
    assert ops_by_stage(found) == [["orderBy", "filter"], [], ["join", "groupBy"], ["groupBy"]]
    sends = [stage.sends for stage in found.stages[:-1]]
    assert [(each.layout, each.rows, each.to_stage) for each in sends] == [
        ("by `station_id`", 6, 3),
        ("by `station_id`", 4, 3),
        ("by `district`", 3, 4),
    ]
    assert all(each.size > 0 for each in sends)
    assert changes(found) >= {("removed", 2), ("pushdown", 4), ("partial", 5), ("pruning", None)}


def test_steps_that_the_planner_does_on_literal_rows_stand_with_their_source(xray):
    found = xray(
        'rows = spark.createDataFrame([(1,), (2,), (3,)], "n int")\n'
        'result = rows.filter("n > 1").select((F.col("n") * 2).alias("m")).orderBy("m")'
    )
    assert ops_by_stage(found) == [["filter", "select"], ["orderBy"]]


def test_two_steps_that_share_a_window_both_stand_after_its_shuffle(xray):
    found = xray(
        "from pyspark.sql import Window\n"
        'by_id = Window.partitionBy("region").orderBy("order_id")\n'
        'before = orders.withColumn("before", F.lag("amount").over(by_id))\n'
        'result = before.withColumn("after", F.lead("amount").over(by_id))'
    )
    assert [[work.step for work in stage.work] for stage in found.stages] == [[None], [0, 1]]
    assert "removed" not in {kind for kind, _ in changes(found)}


def test_each_of_two_groupings_gets_its_own_shuffle(xray):
    found = xray(
        'per_pair = orders.groupBy("region", "status").count()\n'
        'big = per_pair.filter("count > 1")\n'
        'result = big.groupBy("status").agg(F.max("count"))'
    )
    assert ops_by_stage(found) == [["groupBy"], ["groupBy", "filter", "groupBy"], ["groupBy"]]
    assert [stage.sends.step for stage in found.stages[:-1]] == [0, 2]
    assert ("pushdown", 2) not in changes(found)


def test_a_broadcast_join_shuffles_nothing(xray):
    found = xray('rides.join(F.broadcast(stations), "station_id").show()')
    assert [stage.sends and stage.sends.kind for stage in found.stages] == ["broadcast", None]
    assert ("skipped", 1) in changes(found)


def test_shuffled_rows_land_where_spark_hashes_them(xray, run):
    (move,) = xray('result = orders.repartition(5, "region")', step=0).data.moves
    places = run(
        "result = orders.selectExpr('order_id', 'spark_partition_id()', 'pmod(hash(region), 5)')"
    )
    assert move.key == ("region",)
    assert {(row.cells[0], str(row.source), str(row.target)) for row in move.rows} == set(
        places.result.rows
    )


def test_a_filter_drops_rows_in_place(xray):
    data = xray("result = orders.filter(\"status = 'shipped'\")", step=0).data
    assert (data.rows_in, data.table.total_rows) == ((12,), 8)
    (move,) = data.moves
    assert len(move.rows) == 12
    for row in move.rows:
        assert row.target == (row.source if row.cells[2] == "shipped" else None)


def test_columns_are_marked_even_when_name_and_type_stay(xray):
    source = 'result = orders.select("order_id", F.upper("region").alias("region"), F.lit(1).alias("one"))'
    data = xray(source, step=0).data
    assert (data.added, data.changed) == (("one",), ("region",))
    assert data.dropped == ("status", "amount", "discount")


def test_a_large_result_is_measured_in_full(xray):
    found = xray("result = spark.range(50_000).repartition(4)", step=0)
    assert found.stages[0].sends.rows == found.data.table.total_rows == 50_000
    assert [operator.name for operator in found.operators] == ["Range", "Exchange"]


def test_a_vast_range_is_refused_unless_a_limit_cuts_it_short(xray):
    vast = "result = spark.range(10**12).filter('id > 5')"
    assert "more than 1,000,000,000 rows" in xray(vast).problem.message
    assert xray(f"{vast}.limit(3)").problem is None


def test_one_query_spreads_over_its_stages(xray):
    found = xray("SELECT region, count(*) FROM orders WHERE amount > 100 GROUP BY region", "sql")
    assert [work.does for stage in found.stages for work in stage.work] == [
        ("Read `orders`",),
        ("Keep matching rows", "Combine within each partition"),
        ("Finish each group",),
    ]


def test_a_cache_hides_the_shuffle_that_filled_it(xray):
    found = xray('result = orders.groupBy("region").count().cache().filter("count > 1")')
    assert ops_by_stage(found) == [["filter"]]
    assert changes(found) == {("cache", None)}


def test_a_file_scan_shows_its_filter_but_not_its_folder(xray):
    found = xray(
        'result = spark.read.csv("raw/orders.csv", header=True).filter("region = \'east\'")'
    )
    assert any("EqualTo(region,east)" in change.text for change in found.changes)
    assert "file:" not in found.model_dump_json()


@pytest.mark.parametrize(
    ("source", "step", "words"),
    [
        ("print(1)", None, "no DataFrame"),
        ('result = orders.select("nope")', None, "runs to its end"),
        ("result = orders.limit(1)", 1, "no such step"),
    ],
)
def test_it_says_why_there_is_nothing_to_show(xray, source, step, words):
    assert words in xray(source, step=step).problem.message


def test_it_can_be_cancelled(xray):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        xray("import time\ntime.sleep(25)", cancel=cancel)
