"""Put a marker after each step, so that its operators can be found in the physical plan.

The marker is an `observe` node. The optimizer moves nothing across one, and it keeps the
partitioning of its input.
"""

from enum import Enum

from app.connect.protos import build, proto
from app.plans.steps import is_step, operation
from app.plans.tree import Node, call, literal, named

BOUNDARY = "boundary"  # what lies beneath this marker belongs to no step
_METRICS = [named(literal(integer=1), "marker")]
_UNKNOWN = call("rand")
_STAND_INS = {
    "filter": build(proto.Relation, filter={"condition": call(">", _UNKNOWN, literal(double=0.5))}),
    "sort": build(
        proto.Relation,
        sort={
            "order": [
                {
                    "child": _UNKNOWN,
                    "direction": "SORT_DIRECTION_ASCENDING",
                    "null_ordering": "SORT_NULLS_FIRST",
                }
            ],
            "is_global": True,
        },
    ),
}


class Care(Enum):
    """Some expressions only resolve beside another step, and a marker parts them from it."""

    NONE = 0
    # `agg(...).orderBy(sum(...))` gets a stand-in expression, and subqueries are left whole.
    NEIGHBOURS = 1
    # A correlated subquery on its own: any filter may name a column of the outer query.
    FILTERS = 2


class Marking:
    def __init__(self, plan: Node, care: Care, *, scatter: bool) -> None:
        """With `scatter`, each step gets inputs whose partitioning is of no use to it."""
        self._care = care
        self._scatter = scatter
        self._boundaries = 0
        self.steps: list[Node] = []  # a marker is named after the index of its step
        self.beneath: list[list[int]] = []  # for each step, the steps that feed it directly
        self.left_whole: list[Node] = []
        self.plan = self._mark(plan, [])

    def _mark(self, node: Node, siblings: list[int]) -> Node:
        if node.kind == "collect_metrics":
            # The learner's own could pass for ours.
            return self._mark(node.children[0], siblings)
        if not is_step(node):
            if node.inputs:
                return node.map_inputs(lambda child: self._mark(child, siblings))
            is_input = node.kind == "cached_remote_relation"
            return node if is_input else self._scattered(node)
        index, feeders = len(self.steps), list[int]()
        self.steps.append(node)
        self.beneath.append(feeders)
        siblings.append(index)
        marked = _marker(self._mark_inputs(node, feeders), str(index))
        return self._scattered(marked) if self._scatter else marked

    def _mark_inputs(self, node: Node, feeders: list[int]) -> Node:
        inputs = []
        for slot, child in node.inputs:
            if slot == "root":
                inputs.append((slot, self._mark_inputs(child, feeders)))
            elif self._care is not Care.NONE and _may_be_correlated(node, slot):
                self.left_whole.append(child)
                inputs.append((slot, child))
            else:
                inputs.append((slot, self._mark(child, feeders)))
        return Node(self._shell(node), inputs)

    def _shell(self, node: Node) -> proto.Relation:
        needs_stand_in = (self._care is Care.FILTERS and node.kind == "filter") or (
            self._care is not Care.NONE and node.kind in _STAND_INS and _follows_aggregate(node)
        )
        if not needs_stand_in:
            return node.shell
        shell = proto.Relation(common=node.shell.common)
        shell.MergeFrom(_STAND_INS[node.kind])
        if node.kind == "sort":
            shell.sort.is_global = node.body.is_global
        return shell

    def _scattered(self, node: Node) -> Node:
        self._boundaries += 1
        spread = node.under(node, repartition={"num_partitions": 5, "shuffle": True})
        return _marker(spread, f"{BOUNDARY}{self._boundaries}")


def _marker(node: Node, name: str) -> Node:
    # It shares the plan id, by which columns and subqueries refer to the node.
    return node.under(node, collect_metrics={"name": name, "metrics": _METRICS})


def _may_be_correlated(node: Node, slot: str) -> bool:
    if node.kind == "lateral_join":
        return slot == "right"
    return slot == "references" and operation(node).kind != "sql"


def _follows_aggregate(node: Node) -> bool:
    while node.kind in _STAND_INS and node.inputs:
        node = node.children[0]
    return node.kind == "aggregate"
