"""What the bench found."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Fact = tuple[str, float]  # its name holds its unit


@dataclass(frozen=True, slots=True)
class Timing:
    count: int
    p50_ms: float
    p95_ms: float

    @classmethod
    def of(cls, milliseconds: Sequence[float]) -> "Timing":
        ordered = sorted(milliseconds)
        p95 = ordered[-(len(ordered) // 20) - 1]
        return cls(len(ordered), round(statistics.median(ordered), 1), round(p95, 1))


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    ours: Timing
    stock: Timing | None = None

    @property
    def ratio(self) -> float:
        """How many times as fast as the stock server, at p50."""
        return self.stock.p50_ms / self.ours.p50_ms if self.stock else math.nan


@dataclass(slots=True)
class Figures:
    rows: list[Row] = field(default_factory=list)
    facts: dict[str, float] = field(default_factory=dict)

    def add(self, found: Row | Fact) -> None:
        if isinstance(found, Row):
            self.rows.append(found)
        else:
            self.facts.update([found])


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000
