"""Copy a query's plans, and the metrics of its run, out of the JVM."""

from typing import Any

from app.engine.xray_protocol import Executed, Written
from app.limits import LimitExceeded

MOST_NODES = 400
_MOST_FIELDS = 1_000
_SEPARATOR = "\x1f"
# These only hold another operator, which the named method gives.
_WRAPPERS = {
    "AdaptiveSparkPlan": "executedPlan",
    "ResultQueryStage": "plan",
    "ShuffleQueryStage": "plan",
    "BroadcastQueryStage": "plan",
    "TableCacheQueryStage": "plan",
    "WholeStageCodegen": "child",
    "InputAdapter": "child",
    "ColumnarToRow": "child",
}


def written_plan(root: Any, plan_id_tag: Any, tables: dict[int, str]) -> list[Written]:
    """`tables` names the inputs by the ids of their RDDs."""
    nodes: list[Written] = []

    def visit(node: Any, plan_id: int | None) -> int:
        tagged = _optional(node.getTagValue(plan_id_tag))
        plan_id = plan_id if tagged is None else tagged
        children = tuple(visit(child, plan_id) for child in _items(node.children()))
        name = node.nodeName()
        table = tables.get(node.rdd().id()) if name == "LogicalRDD" else None
        nodes.append(
            Written(name=name, children=children, plan_id=plan_id, table=table, **_texts(node))
        )
        return _last(nodes)

    visit(root, None)
    return nodes


def executed_plan(root: Any) -> tuple[list[Executed], list[Any]]:
    """The operators as they finally ran, and the JVM's object for each."""
    nodes: list[Executed] = []
    handles = []

    def visit(node: Any) -> int:
        name = node.nodeName().split()[0]
        if name in _WRAPPERS:
            return visit(getattr(node, _WRAPPERS[name])())
        children = tuple(map(visit, _items(node.children()) + _items(node.subqueries())))
        nodes.append(Executed(name=name, children=children, **_texts(node), **_figures(name, node)))
        handles.append(node)
        return _last(nodes)

    visit(root)
    return nodes, handles


def _figures(name: str, node: Any) -> dict[str, Any]:
    metrics = node.metrics()

    def metric(key: str) -> int | None:
        found = _optional(metrics.get(key))
        return None if found is None else int(found.value())

    if name == "Exchange":
        return {
            "rows": metric("shuffleRecordsWritten"),
            "size": metric("shuffleBytesWritten"),
            "partitions": node.numPartitions(),
        }
    if name == "AQEShuffleRead":
        return {"partitions": node.partitionSpecs().size()}
    # A broadcast's size is left out: it counts whole pages of memory, however few the rows.
    return {"rows": metric("numOutputRows")}


def _texts(node: Any) -> dict[str, Any]:
    columns = node.output().mkString(_SEPARATOR)
    return {
        "text": node.simpleString(_MOST_FIELDS),
        "columns": tuple(columns.split(_SEPARATOR)) if columns else (),
    }


def _last(nodes: list[Any]) -> int:
    if len(nodes) > MOST_NODES:
        raise LimitExceeded(
            "plan_nodes", f"The X-ray can draw a plan of up to {MOST_NODES} operations."
        )
    return len(nodes) - 1


def _items(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]


def _optional(option: Any) -> Any:
    return option.get() if option.isDefined() else None
