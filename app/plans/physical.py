"""A physical plan, and what the operators of one step do to its rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from app.plans.movement import Movement

# Seeing only these, there is no need to plan a step again on scattered inputs.
_ROW_BY_ROW = frozenset(
    [
        "Project",
        "Filter",
        "Generate",
        "Expand",
        "Union",
        "Sample",
        "Coalesce",
        "BatchEvalPython",
        "ArrowEvalPython",
        "BroadcastExchange",
        "BroadcastHashJoin",
        "CartesianProduct",
        "BroadcastNestedLoopJoin",
        "Scan",
    ]
)
_MOVES_WITHOUT_EXCHANGE = {
    "TakeOrderedAndProject": Movement.SORT,
    "CollectLimit": Movement.LIMIT,
    "CartesianProduct": Movement.ALL_PAIRS,
    "BroadcastNestedLoopJoin": Movement.ALL_PAIRS,
    "BroadcastHashJoin": Movement.BROADCAST,
    "Coalesce": Movement.COALESCE,
}
_SHUFFLES_FOR = (
    ("Limit", Movement.LIMIT),
    ("Window", Movement.WINDOW),
    ("Join", Movement.JOIN),
    ("Aggregate", Movement.GROUP),
    ("Group", Movement.GROUP),
)


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    text: str  # its line in `explain`
    children: tuple["Operator", ...]  # subqueries too
    facts: Mapping[str, str]  # of a file scan

    @classmethod
    def of(cls, info: dict[str, Any]) -> "Operator":
        """From the JSON form of a SparkPlanInfo."""
        children = tuple(cls.of(child) for child in info["children"])
        return cls(info["nodeName"].split()[0], info["simpleString"], children, info["metadata"])

    def walk(self) -> Iterator["Operator"]:
        pending = [self]
        while pending:
            operator = pending.pop()
            yield operator
            # These repeat an exchange or a subquery that runs only once.
            pending.extend(() if operator.name.startswith("Reused") else operator.children)

    @property
    def marker(self) -> str | None:
        return self.text.split()[1].rstrip(",") if self.name == "CollectMetrics" else None


@dataclass(frozen=True, slots=True)
class Segment:
    """The operators between a marker and the next markers beneath it."""

    movements: frozenset[Movement]
    operators: tuple[str, ...]

    @property
    def row_by_row(self) -> bool:
        return _ROW_BY_ROW.issuperset(self.operators)


def segments(plan: Operator) -> dict[str, Segment]:
    found = {}
    for operator in plan.walk():
        if (name := operator.marker) is not None:
            members = list(_until_markers(operator, consumer=""))
            movements = (_movement(*member) for member in members)
            found[name] = Segment(
                frozenset(movement for movement in movements if movement),
                tuple(member.name for member, _ in members),
            )
    return found


def _until_markers(parent: Operator, consumer: str) -> Iterator[tuple[Operator, str]]:
    for child in parent.children:
        if child.marker is None:
            yield child, consumer
            # A join or a window sorts what it has shuffled; the shuffle is still theirs.
            yield from _until_markers(child, consumer if child.name == "Sort" else child.name)


def _movement(operator: Operator, consumer: str) -> Movement | None:
    if operator.name != "Exchange":
        return _MOVES_WITHOUT_EXCHANGE.get(operator.name)
    if "ENSURE_REQUIREMENTS, [plan_id=" not in operator.text[-50:]:
        return Movement.REPARTITION
    partitioning = operator.text.removeprefix("Exchange ")
    if partitioning.startswith("rangepartitioning"):
        return Movement.SORT
    movement = next((found for word, found in _SHUFFLES_FOR if word in consumer), Movement.GROUP)
    if movement is Movement.LIMIT or not partitioning.startswith("SinglePartition"):
        return movement
    return Movement.WHOLE_WINDOW if movement is Movement.WINDOW else Movement.GATHER
