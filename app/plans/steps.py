"""Which nodes of a plan are the learner's steps."""

from app.connect.protos import proto
from app.plans.tree import Node

_MARKS = ("subquery_alias", "collect_metrics", "with_watermark")
_PARTITIONING_HINTS = ("coalesce", "repartition", "repartition_by_range", "rebalance")
_BROADCAST_HINTS = ("broadcast", "broadcastjoin", "mapjoin")


def operation(node: Node) -> Node:
    """A call with subqueries or SQL arguments is wrapped in a node that lists them."""
    return node.children[0] if node.kind == "with_relations" and node.inputs else node


def is_step(node: Node) -> bool:
    call = operation(node)
    if call.added or call.kind in _MARKS:
        return False
    if call.kind == "hint":
        return call.body.name.lower() in _PARTITIONING_HINTS
    return call.kind == "sql" or bool(node.inputs)


def only_names_a_source(node: Node) -> bool:
    """`createDataFrame` makes such a node by itself when it is given column names."""
    return node.kind == "to_df" and [child.kind for child in node.children] == ["local_relation"]


def asks_for_broadcast(node: Node) -> bool:
    """Whether a broadcast hint reaches this node from one of its inputs."""
    for side in operation(node).children:
        while len(side.inputs) == 1:
            if _is_broadcast_hint(side):
                return True
            (side,) = side.children
    return False


def without_broadcasts(node: Node) -> Node:
    """The same rows, from joins that sort and merge."""
    node = node.map_inputs(without_broadcasts)
    if not _is_broadcast_hint(node):
        return node
    shell = proto.Relation()
    shell.CopyFrom(node.shell)
    shell.hint.name = "merge"
    return Node(shell, node.inputs)


def _is_broadcast_hint(node: Node) -> bool:
    return node.kind == "hint" and node.body.name.lower() in _BROADCAST_HINTS
