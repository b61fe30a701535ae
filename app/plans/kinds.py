"""Ask Spark's planner how each step of a plan moves its rows."""

from collections.abc import Callable, Iterator, Set
from contextlib import suppress

from app.plans.marking import Care, Marking
from app.plans.movement import Movement
from app.plans.physical import Operator, segments
from app.plans.steps import asks_for_broadcast, operation
from app.plans.tree import Node


class Unplannable(Exception):
    """Spark rejected the plan."""


Planner = Callable[[Node], Operator]
Classified = list[tuple[Node, Movement]]


def classify(plan: Node, planner: Planner) -> Classified:
    """The whole plan is planned once, or twice if a step may reuse an earlier shuffle."""
    for care in (Care.NONE, Care.NEIGHBOURS):
        with suppress(Unplannable):
            return list(_classify(plan, planner, care))
    return [(step, Movement.UNKNOWN) for step in Marking(plan, Care.NONE, scatter=False).steps]


def _classify(plan: Node, planner: Planner, care: Care) -> Iterator[tuple[Node, Movement]]:
    marking = Marking(plan, care, scatter=False)
    if not marking.steps:
        return
    found = segments(planner(marking.plan))
    scattered = None
    for index, step in enumerate(marking.steps):
        segment = found.get(str(index))
        if segment is None:
            continue
        movements = set(segment.movements)
        if not segment.row_by_row and not _surely_wide(movements):
            scattered = scattered or segments(planner(Marking(plan, care, scatter=True).plan))
            if _surely_wide(scattered[str(index)].movements):
                movements.add(Movement.REUSED)
            movements |= scattered[str(index)].movements & {Movement.LIMIT}
        vanished = [feeder for feeder in marking.beneath[index] if str(feeder) not in found]
        if operation(step).kind in _COMPUTED_WHILE_PLANNING:
            movements.add(Movement.GATHER)
            for feeder in vanished:
                yield from _classify(marking.steps[feeder], planner, care)
        yield step, _telling(movements, step)
    for subquery in marking.left_whole:
        # One that cannot stand alone counts as part of the step that holds it.
        with suppress(Unplannable):
            yield from list(_classify(subquery, planner, Care.FILTERS))


# Spark collects their input on the driver while it analyses, so the plan shows only the answer.
_COMPUTED_WHILE_PLANNING = ("transpose",)


def _surely_wide(movements: Set[Movement]) -> bool:
    return any(movement.accepted == ("wide",) for movement in movements)


def _telling(movements: Set[Movement], step: Node) -> Movement:
    movement = next((each for each in Movement if each in movements), Movement.NONE)
    if movement is Movement.JOIN and operation(step).kind == "join" and asks_for_broadcast(step):
        return Movement.IGNORED_HINT
    if movement is Movement.ALL_PAIRS and asks_for_broadcast(step):
        return Movement.BROADCAST
    return movement
