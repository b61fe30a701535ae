"""What a plan does that an exercise can ask for or forbid, and which steps do it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from app.plans.kinds import Planner, Unplannable
from app.plans.marking import Care, Marking
from app.plans.movement import Movement
from app.plans.physical import Operator, Segment, segments
from app.plans.steps import operation
from app.plans.trait_names import Trait
from app.plans.tree import Node

Found = tuple[Trait, int | None]  # with the plan id of a step that does it

_BY_OPERATOR: tuple[tuple[re.Pattern[str], Trait], ...] = (
    (re.compile("^Exchange$"), "shuffle"),
    (re.compile("Join|Cartesian"), "join"),
    (re.compile("BroadcastHashJoin"), "broadcast_join"),
    (re.compile("Python|InPandas|InArrow"), "python"),
    (re.compile("Cartesian|NestedLoop"), "all_pairs"),
)
# Spark adds these to a scan by itself, for joins.
_IMPLIED_FILTER = re.compile(r"\*?isnotnull\([^()]*\)|dynamicpruning.*|[\[\], ]", re.IGNORECASE)


def traits(plan: Node, optimizer: Planner, step_planner: Planner, with_steps: bool) -> list[Found]:
    """One for each operator in the optimized plan. Work that Spark drops does not count."""
    operators = list(optimizer(plan).walk())
    # Only its step, planned alone, shows whether a window is partitioned.
    has_window = any("Window" in operator.name for operator in operators)
    steps = list(_step_traits(plan, step_planner)) if with_steps or has_window else []
    found: list[Found] = []
    for pattern, trait in _BY_OPERATOR:
        count = sum(bool(pattern.search(operator.name)) for operator in operators)
        plan_ids: list[int | None] = [plan_id for each, plan_id in steps if each == trait]
        # Counted from the last step, since a later shuffle is what makes an earlier one needless.
        found += [(trait, plan_id) for plan_id in ([None] * count + plan_ids)[len(plan_ids) :]]
    if has_window:
        found += [each for each in steps if each[0] == "unpartitioned_window"]
    if any(map(_filters_while_reading, operators)):
        found.append(("filtered_scan", None))
    return found + [each for each in steps if each[0] == "filter"]


def _step_traits(plan: Node, planner: Planner) -> Iterator[tuple[Trait, int]]:
    for care in (Care.NONE, Care.NEIGHBOURS):
        with suppress(Unplannable):
            marking = Marking(plan, care, scatter=False)
            in_place = segments(planner(marking.plan))
            alone = segments(planner(Marking(plan, care, scatter=True).plan))
            steps = sorted(enumerate(marking.steps), key=lambda each: each[1].plan_id)
            for index, step in steps:
                if str(index) in in_place:
                    for trait in _of_segment(step, in_place[str(index)], alone[str(index)]):
                        yield trait, step.plan_id
            return


def _of_segment(step: Node, in_place: Segment, alone: Segment) -> Iterator[Trait]:
    for name in in_place.operators:
        yield from (trait for pattern, trait in _BY_OPERATOR if pattern.search(name))
    if Movement.WHOLE_WINDOW in alone.movements:
        yield "unpartitioned_window"
    if operation(step).kind in ("filter", "sql") and "Filter" in in_place.operators:
        yield "filter"


def _filters_while_reading(operator: Operator) -> bool:
    pushed = (operator.facts.get(name, "") for name in ("PushedFilters", "PartitionFilters"))
    return any(_IMPLIED_FILTER.sub("", filters) for filters in pushed)
