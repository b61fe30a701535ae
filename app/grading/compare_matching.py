"""Maximum matching of values that are equal only within a tolerance.

Closeness is not transitive, so neither sorting nor cancelling equal values first is safe: with
a close to b and b close to c, {a, b} matches {b, c} only if the two b's are kept apart.

The time is near-linear when one column tells rows apart. It is quadratic at worst, for rows that
agree in every exact column and lie within a few tolerances of each other in several float ones.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

Window = tuple[int, int]


class _Unused:
    """The places from 0 to size that are not yet used, passing over the others in bulk."""

    def __init__(self, size: int) -> None:
        self._onward = list(range(size + 1))

    def use(self, place: int) -> None:
        self._onward[place] = place + 1

    def within(self, window: Window) -> Iterator[int]:
        place, end = window
        while (place := self._first_from(place)) < end:
            yield place
            place += 1

    def _first_from(self, place: int) -> int:
        onward = self._onward
        while onward[place] != place:
            onward[place] = onward[onward[place]]
            place = onward[place]
        return place


def unmatched(
    left: Sequence[int],
    right: Sequence[int],
    same: Callable[[int, int], bool],
    windows: Sequence[Window],
) -> tuple[list[int], list[int]]:
    """What a largest pairing leaves over. `windows[i]` holds every partner of `left[i]`."""
    owners: dict[int, int] = {}
    free = _Unused(len(right))
    waiting = []
    for index, item in enumerate(left):
        for place in free.within(windows[index]):
            if same(item, right[place]):
                owners[place] = index
                free.use(place)
                break
        else:
            waiting.append(index)

    def make_room(start: int, unseen: _Unused) -> bool:
        """Moves partners along a chain that ends at a free place, if there is one."""
        came_from: dict[int, int | None] = {}
        queue: deque[tuple[int, int | None]] = deque([(start, None)])
        while queue:
            index, held = queue.popleft()
            for place in unseen.within(windows[index]):
                if not same(left[index], right[place]):
                    continue
                unseen.use(place)
                came_from[place] = held
                if place in owners:
                    queue.append((owners[place], place))
                    continue
                while (previous := came_from[place]) is not None:
                    owners[place], place = owners[previous], previous
                owners[place] = start
                return True
        return False

    # A round visits each place once. One that finds no chain proves that none is left.
    while waiting and len(owners) < len(right):
        unseen = _Unused(len(right))
        still_waiting = [index for index in waiting if not make_room(index, unseen)]
        if len(still_waiting) == len(waiting):
            break
        waiting = still_waiting
    spare = [item for place, item in enumerate(right) if place not in owners]
    return [left[index] for index in waiting], spare
