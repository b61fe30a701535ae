"""Maximum matching of values that are equal only within a tolerance.

Closeness is not transitive, so neither sorting nor cancelling equal values first is safe: with
a close to b and b close to c, {a, b} matches {b, c} only if the two b's are kept apart.

The pairs that are close can be quadratic in number, so they are never listed. A k-d tree gives
them one at a time, and forgets each value that has been used.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from operator import gt, lt

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A leaf is searched by numpy in one go, which costs as much as a few steps down the tree.
_LEAF_SIZE = 512
# Once something is sure to be left over, more rounds could only shorten the list of wrong rows.
_ROUNDS_WHEN_HOPELESS = 8


@dataclass(frozen=True, slots=True)
class Space:
    """A row of finite numbers for each value. Values that match lie within reach on every axis."""

    positions: Floats
    reaches: Floats


class _Tree:
    """Node n has the children 2n and 2n + 1, each with half of its values."""

    def __init__(self, values: list[int], space: Space) -> None:
        self.space = space
        self.boxes: dict[int, tuple[list[float], list[float]]] = {}
        self.cuts: dict[int, tuple[int, float]] = {}
        self.leaves: dict[int, tuple[NDArray[np.int64], Floats]] = {}
        self.sizes: dict[int, int] = {}
        self._grow(1, np.asarray(values))

    def _grow(self, node: int, values: NDArray[np.int64]) -> None:
        axes = self.space.positions[values].T.copy()
        lowest, highest = axes.min(axis=1), axes.max(axis=1)
        self.boxes[node], self.sizes[node] = (lowest.tolist(), highest.tolist()), len(values)
        if len(values) <= _LEAF_SIZE:
            self.leaves[node] = values, axes
            return
        axis = int(np.argmax((highest - lowest) / self.space.reaches[values[0]]))
        half = len(values) // 2
        order = np.argpartition(axes[axis], half)
        self.cuts[node] = axis, float(axes[axis, order[half]])
        self._grow(2 * node, values[order[:half]])
        self._grow(2 * node + 1, values[order[half:]])


class _Unused:
    """The values of a tree that have not been taken yet."""

    def __init__(
        self, tree: _Tree, same: Callable[[int, int], bool], aims: dict[int, Floats]
    ) -> None:
        self._tree, self._same, self._aims = tree, same, aims
        self._sizes = tree.sizes.copy()
        self._axes = {node: axes.copy() for node, (_, axes) in tree.leaves.items()}

    def take_partner(self, value: int) -> int | None:
        """By choice, one that is near this value's aim."""
        position, reach = self._tree.space.positions[value], self._tree.space.reaches[value]
        aim = self._aims[value]
        for node in self._leaves_within(position - reach, position + reach, aim):
            points = self._axes[node].T
            places = np.flatnonzero((np.abs(points - position) <= reach).all(axis=1))
            distances = (np.abs(points[places] - aim) / reach).sum(axis=1)
            for _ in places:
                place = places[nearest := distances.argmin()]
                if self._same(value, other := int(self._tree.leaves[node][0][place])):
                    points[place, 0] = np.inf
                    for depth in range(node.bit_length()):
                        self._sizes[node >> depth] -= 1
                    return other
                distances[nearest] = np.inf
        return None

    def _leaves_within(self, lows: Floats, highs: Floats, aim: Floats) -> Iterator[int]:
        low, high = lows.tolist(), highs.tolist()
        pending = [1]
        while pending:
            lowest, highest = self._tree.boxes[node := pending.pop()]
            if not self._sizes[node] or any(map(gt, low, highest)) or any(map(lt, high, lowest)):
                continue
            if node in self._tree.leaves:
                yield node
                continue
            axis, cut = self._tree.cuts[node]
            nearer = 2 * node + int(aim[axis] >= cut)
            pending += nearer ^ 1, nearer


def _same_ranks(ones: Floats, others: Floats) -> Floats:
    """Where each of `ones` should be among `others`, even if the noise all leans one way."""
    ranks = ones.argsort(axis=0).argsort(axis=0) * len(others) // len(ones)
    return np.take_along_axis(np.sort(others, axis=0), ranks, axis=0)


def unmatched(
    left: list[int], right: list[int], same: Callable[[int, int], bool], space: Space
) -> tuple[list[int], list[int]]:
    """What is left over on each side. That is nothing if, and only if, all can be paired."""
    if not left or not right:
        return left, right
    if len(left) == len(right) and all(map(same, left, right)):
        return [], []
    tree = _Tree(right, space)
    positions, reaches = space.positions[left], space.reaches[left]
    likeliest = _same_ranks(positions, space.positions[right])
    free = _Unused(tree, same, dict(zip(left, likeliest, strict=True)))
    owners: dict[int, int] = {}
    without_free_partner: set[int] = set()

    def take_free(value: int) -> bool:
        if value in without_free_partner or (partner := free.take_partner(value)) is None:
            without_free_partner.add(value)
            return False
        owners[partner] = value
        return True

    def make_room(start: int, unseen: _Unused) -> bool:
        """Moves partners along a chain that ends at a free one, if there is such a chain."""
        chain: list[int] = []
        while True:
            partner = unseen.take_partner(owners[chain[-1]] if chain else start)
            if partner is None and not chain:
                return False
            if partner is None:
                chain.pop()
                continue
            chain.append(partner)
            if take_free(owners[partner]):
                for each in chain:
                    owners[each], start = start, owners[each]
                return True

    waiting = [value for value in left if not take_free(value)]
    # A round visits each value once. One that finds no chain proves that none is left.
    for rounds in count(1):
        if not waiting or len(owners) == len(right):
            break
        # Long strides in all directions bring a search to a free value soonest.
        corners = positions + reaches * np.random.default_rng(rounds).choice((-1, 1), reaches.shape)
        unseen = _Unused(tree, same, dict(zip(left, corners, strict=True)))
        before, waiting = waiting, [value for value in waiting if not make_room(value, unseen)]
        # The first search of a round can go anywhere, so its failure is final.
        hopeless = len(left) != len(right) or waiting[:1] == before[:1]
        if waiting == before or (hopeless and rounds >= _ROUNDS_WHEN_HOPELESS):
            break
    return waiting, [value for value in right if value not in owners]
