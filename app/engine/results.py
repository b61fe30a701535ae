"""Run a plan and gather what it returns, within a run's limits."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from app.connect.arrow import from_stream
from app.connect.protos import proto
from app.engine.errors import SparkError
from app.engine.session import Session
from app.limits import LimitExceeded, Limits
from app.plans.tree import ALL_COLUMNS, Node, call, literal, named

_TOO_MANY_ROWS = "spark-forge: too many rows in one partition"
# The low bits of a monotonic id count the rows of a partition.
_ROW_NUMBER = call("&", call("monotonically_increasing_id"), literal(long=2**33 - 1))


def capped(relation: proto.Relation, limits: Limits) -> proto.Plan:
    """Spark builds a whole partition before it sends a row, so it must stop itself in time."""
    within = call("<", _ROW_NUMBER, literal(long=limits.result_rows))
    check = call("isnull", call("assert_true", within, literal(string=_TOO_MANY_ROWS)))
    plan = proto.Plan()
    plan.root.filter.condition.CopyFrom(check)
    plan.root.filter.input.CopyFrom(relation)
    return plan


def responses(
    session: Session, plan: proto.Plan, limits: Limits
) -> list[proto.ExecutePlanResponse]:
    gathered = []
    rows = size = 0
    try:
        for response in session.execute(plan):
            rows += response.arrow_batch.row_count
            size += len(response.arrow_batch.data)
            if rows > limits.result_rows or size > limits.result_mb * 2**20:
                raise LimitExceeded.of(
                    limits, "result_rows" if rows > limits.result_rows else "result_mb"
                )
            gathered.append(response)
    except SparkError as error:
        if error.failure.parameters.get("errorMessage") == _TOO_MANY_ROWS:
            raise LimitExceeded.of(limits, "result_rows") from None
        raise
    return gathered


def table(
    session: Session, relation: proto.Relation, limits: Limits, rows: int | None = None
) -> pa.Table:
    if rows is None:
        plan = capped(relation, limits)
    else:
        plan = proto.Plan()
        plan.root.limit.limit = rows
        plan.root.limit.input.CopyFrom(relation)
    return fetch(session, plan, limits)


def fetch(session: Session, plan: proto.Plan, limits: Limits) -> pa.Table:
    """For a plan that is capped already."""
    streams = (each.arrow_batch.data for each in responses(session, plan, limits))
    return pa.concat_tables([from_stream(data) for data in streams if data])


def tables_together(
    session: Session, plan: Node, cases: Sequence[Mapping[str, str]], limits: Limits
) -> list[pa.Table]:
    """One query for all the cases, since most of a small query's time is spent on starting it."""
    union = relation = proto.Relation()
    for index, frame_ids in reversed(list(enumerate(cases))):
        branch = relation
        if index:
            relation.set_op.set_op_type = proto.SetOperation.SET_OP_TYPE_UNION
            relation.set_op.is_all = True
            branch, relation = relation.set_op.right_input, relation.set_op.left_input
        branch.project.expressions.extend([named(literal(integer=index), "case"), ALL_COLUMNS])
        plan.write_to(branch.project.input, frame_ids)
    return split_by_case(table(session, union, limits), len(cases))


def split_by_case(combined: pa.Table, cases: int) -> list[pa.Table]:
    """Its first column numbers the cases. Spark may work through them in any order."""
    rows = combined.remove_column(0)
    return [rows.filter(pc.equal(combined[0], case)) for case in range(cases)]
