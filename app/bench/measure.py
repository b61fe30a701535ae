"""Choose what to time, and gather the figures."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import geometric_mean

from app.bench.authoring import authoring_facts
from app.bench.burst import LEARNERS, burst_facts, stock_burst_facts
from app.bench.classes import class_facts
from app.bench.cold import on_a_new_spark
from app.bench.figures import Fact, Figures, Row
from app.bench.floor import one_row_query
from app.bench.pages import page_facts
from app.bench.printing import in_a_line
from app.bench.product import Product, serving
from app.bench.rosters import roster_facts
from app.bench.separate import separate_figures
from app.bench.sides import Side, in_turns, stock_cases
from app.bench.starts import start_facts
from app.bench.stock import StockServer, stock_server
from app.bench.whole_course import each_exercise
from app.bench.workloads import Workload, workloads
from app.connect.protos import allow_deep_plans
from app.content.models import Course

_COLD_ROUNDS = 2
_ROUNDS_FOR_EACH_EXERCISE = 0.05  # of the plan's
Found = Iterator[Row | Fact]


@dataclass(frozen=True, slots=True)
class Plan:
    rounds: int
    warm_up: int
    only: tuple[str, ...] = ()

    def wants(self, name: str) -> bool:
        return not self.only or name.lower().startswith(tuple(map(str.lower, self.only)))


def measure(course: Course, plan: Plan, say: Callable[[str], None]) -> Figures:
    allow_deep_plans()
    figures = Figures()

    def gather(parts: dict[str, Callable[[], Found]]) -> None:
        for name in filter(plan.wants, parts):
            say(f"Timing: {name}")
            for found in parts[name]():
                figures.add(found)
                say(f"  {in_a_line(found)}")

    first = next(workloads())
    with ExitStack() as stack:
        both = _SideBySide(course, plan, stack)
        gather({each.name: partial(both.compare, each) for each in workloads()})
        gather({"Course": both.whole_course, "Burst": both.burst, "Pages": both.pages})
        cases = stock_cases(both.stock, both.exercise) if plan.wants("Cold") else []

    def cold() -> Found:
        programs = (first.program(both.exercise, number) for number in range(_COLD_ROUNDS))
        taken = min(on_a_new_spark(cases, program) for program in programs)
        yield f"The work of a {first.name} on a new Spark, ms", taken
        for row in figures.rows[:1]:
            if row.name == first.name:
                yield f"That, over our {first.name}'s p50, times", taken / row.ours.p50_ms

    # Each of these has the machine to itself.
    gather(
        {
            "Cold": cold,
            "Start": partial(start_facts, first, both.exercise),
            "Floor": lambda: iter([Row("A bare one-row query", one_row_query(plan.rounds))]),
            "Separate": partial(separate_figures, course, plan.rounds, plan.warm_up),
            "Authoring": partial(authoring_facts, first.exercise),
            "Classes": partial(class_facts, course),
            "Rosters": roster_facts,
        }
    )
    return figures


class _SideBySide:
    """The product and the stock server, each started when it is first needed."""

    def __init__(self, course: Course, plan: Plan, stack: ExitStack) -> None:
        self._course = course
        self._plan = plan
        self._stack = stack
        self._first = next(workloads())
        self.exercise = course.exercises[self._first.exercise]

    @cached_property
    def product(self) -> Product:
        product = self._stack.enter_context(serving())
        product.wait_until_ready()
        return product

    @cached_property
    def stock(self) -> StockServer:
        return self._stack.enter_context(stock_server())

    def compare(self, workload: Workload) -> Found:
        exercise, plan = self._course.exercises[workload.exercise], self._plan
        sides: list[Side] = [partial(self.product.perform, workload)]
        if workload.on_stock:
            cases = stock_cases(self.stock, exercise)[: 1 if workload.action == "run" else None]
            each_step = workload.explain == "each step"
            sides.append(partial(self.stock.work, cases, explain_each_step=each_step))
        warm_up, rounds = (math.ceil(n * workload.share) for n in (plan.warm_up, plan.rounds))
        programs = [workload.program(exercise, number) for number in range(warm_up + rounds)]
        yield Row(workload.name, *in_turns(sides, programs, warm_up))

    def whole_course(self) -> Found:
        rounds = math.ceil(self._plan.rounds * _ROUNDS_FOR_EACH_EXERCISE)
        rows = each_exercise(self.product, self.stock, self._course, rounds)
        ranked = sorted(rows, key=lambda row: row.ratio)
        yield from ranked[:3]
        title = f"Submit across {len(ranked)} exercises, geometric mean"
        yield f"{title}, ms", geometric_mean(row.ours.p50_ms for row in ranked)
        yield f"{title} of the ratios", geometric_mean(row.ratio for row in ranked)

    def burst(self) -> Found:
        first = self._first
        programs = [first.program(self.exercise, 10**6 + number) for number in range(LEARNERS)]
        lesson = next(each for each in self._course.lessons if first.exercise in each.exercise_ids)
        rate = yield from burst_facts(self.product, first, programs, lesson.id)
        cases = stock_cases(self.stock, self.exercise)
        yield from stock_burst_facts(self.stock, cases, programs, rate)

    def pages(self) -> Found:
        return page_facts(self.product, self._course, self.exercise.id)
