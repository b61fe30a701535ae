"""What the bench found."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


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


@dataclass(slots=True)
class Figures:
    rows: list[Row] = field(default_factory=list)
    facts: dict[str, float] = field(default_factory=dict)  # each name holds its unit


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000
