"""Answer the X-ray's requests, in the script's own session and so with its settings and cache."""

from typing import Any

from app.connect.arrow import to_stream
from app.connect.messages import INPUT_ID_PREFIX, Answer
from app.connect.protos import build, proto
from app.engine import evaluation, results
from app.engine.errors import java_errors
from app.engine.protocol import Reply
from app.engine.workspace import Workspace
from app.engine.xray_plans import executed_plan, written_plan
from app.engine.xray_protocol import (
    EvaluateLatest,
    Placed,
    Sampled,
    SampleShuffle,
    SampleStep,
    Trace,
    Traced,
    XrayRequest,
)
from app.limits import LimitExceeded
from app.plans.steps import is_step, operation
from app.plans.tree import ALL_COLUMNS, Node, call, literal, named

_LOGICAL_PLAN = "org.apache.spark.sql.catalyst.plans.logical.LogicalPlan"
_SAMPLE_ROWS = 2_000
_SAMPLE_ROWS_PER_PARTITION = 400
_MOST_INPUTS = 4
_SAFE_TO_COLLECT = 10_000
_MOST_SOURCE_ROWS = 10**9
_ROW_ID = call("monotonically_increasing_id")
# The optimizer can neither see that this keeps no row, nor move it.
_NEVER = "monotonically_increasing_id() < 0"
_EARLY_IN_PARTITION = call(
    "<", call("&", _ROW_ID, literal(long=2**33 - 1)), literal(long=_SAMPLE_ROWS_PER_PARTITION)
)


class XrayCalls:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._subject: proto.Relation | None = None
        self._operators: list[Any] = []
        self._tracing = False

    def note(self, vetted: proto.Relation | None) -> None:
        kind = None if vetted is None else vetted.WhichOneof("rel_type")
        if vetted is not None and kind not in (None, "catalog"):
            prints = kind in ("show_string", "html_string")
            self._subject = getattr(vetted, str(kind)).input if prints else vetted

    def interrupt(self) -> None:
        """A trace does not go through Spark Connect, whose interrupt would miss it."""
        if self._tracing:
            with java_errors():
                self._workspace.session.spark.interruptAll()

    def answer(self, request: XrayRequest) -> Reply:
        if self._subject is None:
            return Answer()
        match request:
            case EvaluateLatest():
                return evaluation.evaluate(
                    self._workspace, self._subject, with_steps=True, rows=request.rows
                )
            case Trace():
                return self._trace(self._subject, request.few_rows)
            case SampleStep():
                return self._sample_step(self._subject, request.plan_id)
            case SampleShuffle():
                return self._sample_shuffle(request.operator)

    def _trace(self, relation: proto.Relation, few_rows: bool) -> Traced:
        session = self._workspace.session
        with java_errors():
            frame = session.frame(relation)
            plan = frame.queryExecution().withCachedData()
            tag = session.jvm.scala(_LOGICAL_PLAN).PLAN_ID_TAG()
            written = written_plan(plan, tag, self._input_names())
            bound = frame.queryExecution().optimizedPlan().maxRows()
            collect = few_rows or (bound.isDefined() and bound.get() <= _SAFE_TO_COLLECT)
            if not collect:
                _refuse_if_vast(frame.queryExecution().optimizedPlan())
                # The same analysed plan, so that its columns keep their ids.
                frame = frame.where(_NEVER)
            self._tracing = True
            try:
                frame.collect()
            finally:
                self._tracing = False
            executed, self._operators = executed_plan(frame.queryExecution().executedPlan())
        if not collect and executed[-1].name == "Filter":
            executed.pop()
        return Traced(written=tuple(written), executed=tuple(executed))

    def _input_names(self) -> dict[int, str]:
        session = self._workspace.session
        frames = {
            table.name: session.frame(_frame(INPUT_ID_PREFIX + table.name).shell)
            for table in self._workspace.cases[0]
        }
        return {frame.logicalPlan().rdd().id(): name for name, frame in frames.items()}

    def _sample_step(self, relation: proto.Relation, plan_id: int) -> Reply:
        plan = self._workspace.journal.resolve(relation)
        step = next((n for n in plan.walk() if n.plan_id == plan_id and is_step(n)), None)
        if step is None:
            return Answer()
        call_node = operation(step)
        if call_node.kind == "sql":
            inputs = step.children[1:]
        else:
            # These may refer to the other side, and so cannot run alone.
            dependent = call_node.kind == "lateral_join"
            inputs = call_node.children[:1] if dependent else call_node.children
        return Sampled(
            before=tuple(map(self._placed, inputs[:_MOST_INPUTS])), after=self._placed(step)
        )

    def _sample_shuffle(self, position: int) -> Sampled:
        """Reads the very shuffle files that the trace wrote."""
        session, exchange = self._workspace.session, self._operators[position]
        with java_errors():
            for side, operator in (("before", exchange.child()), ("after", exchange)):
                rows = session.over(operator.execute(), operator.schema())
                session.bind(f"xray/{position}/{side}", rows)
        return Sampled(
            before=(self._placed(_frame(f"xray/{position}/before")),),
            after=self._placed(_frame(f"xray/{position}/after")),
        )

    def _placed(self, node: Node) -> Placed:
        session, limits = self._workspace.session, self._workspace.limits
        stamp = [named(call("spark_partition_id"), "partition"), ALL_COLUMNS]
        sample = node.under(filter={"condition": _EARLY_IN_PARTITION}).under(
            project={"expressions": stamp}
        )
        table = results.table(session, _relation(sample), limits, _SAMPLE_ROWS)
        total = table.num_rows
        if total >= _SAMPLE_ROWS_PER_PARTITION:
            count = node.under(project={"expressions": [call("count", literal(integer=1))]})
            total = results.table(session, _relation(count), limits)[0][0].as_py()
        return Placed(stream=to_stream(table), total_rows=total)


def _frame(frame_id: str) -> Node:
    return Node(build(proto.Relation, cached_remote_relation={"relation_id": frame_id}))


def _relation(node: Node) -> proto.Relation:
    relation = proto.Relation()
    node.write_to(relation)
    return relation


def _refuse_if_vast(plan: Any) -> None:
    """A Run of a vast `range` stops at its first rows, but a trace would read them all."""
    leaves = plan.collectLeaves()
    bounds = (leaves.apply(index).maxRows() for index in range(leaves.size()))
    if any(bound.isDefined() and bound.get() > _MOST_SOURCE_ROWS for bound in bounds):
        raise LimitExceeded(
            "xray_rows", f"This pipeline reads more than {_MOST_SOURCE_ROWS:,} rows."
        )
