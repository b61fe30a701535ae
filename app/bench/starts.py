"""How soon a new `serve` is of use."""

import time
from collections.abc import Iterator
from functools import partial

from app.bench.cold import on_a_new_spark
from app.bench.figures import Fact, timed
from app.bench.product import serving
from app.bench.stock import StockCase
from app.bench.workloads import Workload
from app.content.models import Exercise
from app.grading.program import Program

_STARTS = 2


def start_facts(workload: Workload, exercise: Exercise) -> Iterator[Fact]:
    """The better of two starts, on each side."""
    ours, stock = [], []
    for number in range(_STARTS):
        started = time.perf_counter()
        with serving() as product:
            product.perform(workload, workload.program(exercise, number))
            ours.append((time.perf_counter() - started) * 1000)
        stock.append(on_a_new_spark([StockCase({})], Program("result = spark.range(1)")))
    yield "From `serve` to the first graded submission, ms", min(ours)
    yield "From a new stock Spark to its first query, ms", min(stock)
    started = time.perf_counter()
    with serving() as product:
        product.wait_until_ready()
        yield "From `serve` to ready, ms", (time.perf_counter() - started) * 1000
        first = partial(product.perform, workload, workload.program(exercise, 0))
        yield "The first Submit after that, ms", timed(first)
