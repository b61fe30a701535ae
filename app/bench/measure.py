"""Run each workload on the product and on the stock server, in turns."""

import math
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from app.bench.authoring import authoring_facts
from app.bench.classes import class_facts
from app.bench.figures import Figures, Row, Timing, timed
from app.bench.product import Product, serving
from app.bench.rosters import roster_facts
from app.bench.stock import Tables, do_the_same_work, stock_server
from app.bench.workloads import Workload, workloads
from app.connect.protos import allow_deep_plans
from app.content.models import Course, Exercise, Generator
from app.grading.program import Program
from app.limits import PlatformFault

# Taking turns spreads any noise over both sides. Single turns would time each side while the
# other's JIT compiler was still busy.
_TURN = 10
_COLD_ROUNDS = 2


@dataclass(frozen=True, slots=True)
class Plan:
    rounds: int
    warm_up: int
    only: tuple[str, ...] = ()

    def wants(self, name: str) -> bool:
        return not self.only or any(word.lower() in name.lower() for word in self.only)


def measure(course: Course, plan: Plan, say: Callable[[str], None]) -> Figures:
    allow_deep_plans()
    figures = Figures()
    facts = figures.facts
    first = next(workloads())
    exercise = course.exercises[first.exercise]
    say("Starting the product")
    started = time.perf_counter()
    with serving() as product:
        product.wait_until_ready()
        facts["From `serve` to ready, ms"] = (time.perf_counter() - started) * 1000
        facts["The first Submit after that, ms"] = timed(
            partial(_ours, product, first, first.program(exercise, 10**6))
        )
        say("Starting the stock server")
        memory = product.memory_mb()
        with stock_server() as address:
            cases = _cases(address, exercise)
            for workload in filter(lambda each: plan.wants(each.name), workloads()):
                say(f"Timing: {workload.name}")
                figures.rows.append(_compare(product, address, course, workload, plan))
                memory = max(memory, product.memory_mb())
        facts["Most memory of the whole product, MB"] = memory
    if plan.wants(name := f"{first.name}, against a new Spark") and figures.rows:
        say(f"Timing: {name}")
        cold = [_cold(first.program(exercise, number), cases) for number in range(_COLD_ROUNDS)]
        figures.rows.insert(1, Row(name, figures.rows[0].ours, Timing.of(cold)))
    if plan.wants("Authoring"):
        say("Timing: Authoring")
        facts.update(authoring_facts(first.exercise))
    if plan.wants("Classes"):
        say("Timing: Classes")
        facts.update(class_facts(course))
    if plan.wants("Rosters"):
        say("Timing: Rosters")
        facts.update(roster_facts())
    return figures


def _compare(product: Product, address: str, course: Course, workload: Workload, plan: Plan) -> Row:
    exercise = course.exercises[workload.exercise]
    cases = _cases(address, exercise)[: 1 if workload.action == "run" else None]
    sides: list[Callable[[Program], object]] = [partial(_ours, product, workload)]
    if workload.on_stock:
        each_step = workload.explain == "each step"
        sides.append(partial(do_the_same_work, address, cases=cases, explain_each_step=each_step))
    warm_up, rounds = (math.ceil(count * workload.share) for count in (plan.warm_up, plan.rounds))
    programs = [workload.program(exercise, number) for number in range(warm_up + rounds)]
    times: list[list[float]] = [[] for _ in sides]
    for start in range(0, len(programs), _TURN):
        for side, taken in zip(sides, times, strict=True):
            taken += (timed(partial(side, program)) for program in programs[start : start + _TURN])
    return Row(workload.name, *(Timing.of(taken[warm_up:]) for taken in times))


def _ours(product: Product, workload: Workload, program: Program) -> None:
    code = {"source": program.source, "language": program.language}
    exercise = f"/exercises/{workload.exercise}"
    if workload.action == "xray":
        report = product.ask("/xrays", **code)
        as_expected = not report["problem"]
    else:
        path = f"{exercise}/runs" if workload.action == "run" else f"{exercise}/submissions"
        labels = {"labels": workload.labels} if workload.action == "submit" else {}
        report = product.ask(path, **code, **labels)
        as_expected = report["verdict"] == workload.verdict
    if not as_expected:
        raise PlatformFault(f"{workload.name} got the wrong report: {report}")


def _cases(address: str, exercise: Exercise) -> list[Tables]:
    def generated(rows: Generator) -> object:
        return do_the_same_work(address, Program(rows.source), [{}], explain_each_step=False)[0]

    return [
        {
            name: generated(rows) if isinstance(rows, Generator) else rows
            for name, rows in case.rows.items()
        }
        for case in (exercise.visible_case, *exercise.hidden_cases)
    ]


def _cold(program: Program, cases: Sequence[Tables]) -> float:
    """Until it has its answers. The time that Spark takes to stop is not counted."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "app.bench.cold"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        with process.stdin:
            pickle.dump((program, cases), process.stdin)
        if not process.stdout.readline():
            raise PlatformFault("The new Spark failed.")
        return (time.perf_counter() - started) * 1000
