"""Plan once for all cases, by giving each case one partition of every input.

Spark is told that such a stack is a single partition, so it plans no shuffle. An operator that
keeps to its partition then treats each case as if it were alone. No other operator is let through.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import reduce

import pyarrow as pa

from app.connect.protos import build, proto
from app.engine import results
from app.engine.datasets import Dataset
from app.engine.errors import java_errors
from app.engine.session import Session
from app.limits import Limits
from app.plans.physical import Operator
from app.plans.steps import without_broadcasts
from app.plans.tree import ALL_COLUMNS, Node, call, named

_SQL = "org.apache.spark.sql"
_RESULT = "stacked result"
_READ_RESULT = build(proto.Plan, root={"cached_remote_relation": {"relation_id": _RESULT}})
_KEEP_TO_THEIR_PARTITION = frozenset(
    [
        "Project",
        "Filter",
        "Generate",
        "Expand",
        "Sort",
        "SortAggregate",
        "ObjectHashAggregate",
        "SortMergeJoin",
    ]
)
# These would be turned away anyway, after the cost of planning them.
_MIX_PARTITIONS = frozenset(["local_relation", "range", "repartition_by_expression"])


def bind_stack(session: Session, datasets: Sequence[Dataset]) -> str:
    """Gives the id by which a plan reads it."""
    frame_id = "+".join(dataset.digest for dataset in datasets)
    if frame_id not in session.frame_ids:
        jvm, spark = session.jvm, session.spark
        with java_errors():
            layers = (session.over(each.rows, each.schema).coalesce(1) for each in datasets)
            stack = reduce(lambda below, layer: below.union(layer), layers).localCheckpoint(False)
            kept, nothing = stack.queryExecution().analyzed(), jvm.scala("scala.None")
            assert kept.rdd().getNumPartitions() == len(datasets)
            as_one = jvm.scala(f"{_SQL}.catalyst.plans.physical.SinglePartition")
            unsorted = jvm.scala("scala.collection.immutable.Nil")
            relation = kept.copy(
                *(kept.output(), kept.rdd(), as_one, unsorted, False, nothing),
                *(spark, nothing, nothing, False),
            )
            session.bind(frame_id, jvm.scala(f"{_SQL}.classic.Dataset").ofRows(spark, relation))
    return frame_id


def stacked_tables(
    session: Session, plan: Node, stacks: Mapping[str, str], cases: int, limits: Limits
) -> list[pa.Table] | None:
    """A table for each case, or None if the plan would mix their rows."""
    if any(node.kind in _MIX_PARTITIONS for node in plan.walk()):
        return None
    numbered = proto.Relation()
    numbered.project.expressions.extend([named(call("spark_partition_id"), "case"), ALL_COLUMNS])
    without_broadcasts(plan).write_to(numbered.project.input, stacks)
    frame = session.frame(results.capped(numbered, limits).root)
    with java_errors(), ExitStack() as cleanup:
        physical = frame.queryExecution().executedPlan()
        if not all(map(_keeps_cases_apart, session.describe(physical).walk())):
            return None
        # The very plan that was checked, as one task.
        rows = physical.execute().toJavaRDD().coalesce(1).rdd()
        session.bind(_RESULT, session.over(rows, frame.schema()))
        cleanup.callback(session.unbind, _RESULT)
        return results.split_by_case(results.fetch(session, _READ_RESULT, limits), cases)


def _keeps_cases_apart(operator: Operator) -> bool:
    return operator.name in _KEEP_TO_THEIR_PARTITION or operator.text.startswith("Scan ExistingRDD")
