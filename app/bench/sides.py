"""The same programs on the product and on the stock server, in turns."""

from collections.abc import Callable, Sequence
from functools import partial

import pyarrow as pa

from app.bench.figures import Timing, timed
from app.bench.stock import StockCase, StockServer
from app.content.models import Exercise, Generator
from app.grading.program import Program

# Taking turns spreads any noise over both sides. Single turns would time each side while the
# other's JIT compiler was still busy.
_TURN = 10
Side = Callable[[Program], object]


def in_turns(sides: Sequence[Side], programs: Sequence[Program], warm_up: int) -> list[Timing]:
    times: list[list[float]] = [[] for _ in sides]
    for start in range(0, len(programs), _TURN):
        for side, taken in zip(sides, times, strict=True):
            taken += (timed(partial(side, program)) for program in programs[start : start + _TURN])
    return [Timing.of(taken[warm_up:]) for taken in times]


def stock_cases(stock: StockServer, exercise: Exercise) -> list[StockCase]:
    def table(rows: pa.Table | Generator) -> pa.Table:
        if isinstance(rows, Generator):
            return stock.work([StockCase({})], Program(rows.source))[0]
        return rows

    qualified = {each.qualified_name: each.name for each in exercise.tables if each.qualified_name}
    return [
        StockCase({name: table(rows) for name, rows in case.rows.items()}, case.files, qualified)
        for case in (exercise.visible_case, *exercise.hidden_cases)
    ]
