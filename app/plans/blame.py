"""Find the call that makes a plan fail. Spark reports only that the whole plan does."""

from bisect import bisect_left
from collections.abc import Callable

from app.plans.tree import Node


def first_to_fail(plan: Node, fails: Callable[[Node], bool]) -> Node:
    """`plan` is known to fail. Once a node fails, so does everything built on it."""
    while True:
        chain = [plan]
        while len(chain[-1].inputs) == 1:
            chain.extend(chain[-1].children)
        sound = bisect_left(chain, True, lo=1, key=lambda node: not fails(node))
        if sound < len(chain):
            return chain[sound - 1]
        fork = chain[-1]
        # The root of a call with subqueries cannot be tried without them.
        branches = [
            branch
            for slot, node in fork.inputs
            for branch in (node.children if slot == "root" else [node])
        ]
        failing = next((branch for branch in branches if fails(branch)), None)
        if failing is None:
            return fork
        plan = failing
