"""A whole class submits at one moment, while someone else reads a lesson."""

import http.client
import json
import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from typing import Any

from app.bench.figures import Fact, Timing, timed
from app.bench.product import Product
from app.bench.stock import StockCase, StockServer
from app.bench.workloads import Workload
from app.grading.program import Program

LEARNERS = 300
_STOCK_CLIENTS = (1, 2, 4, 8)
_STOCK_SUBMITS = 40
_READING_PAUSE_SECONDS = 0.05
_IDLE_READS = 100


def burst_facts(
    product: Product, workload: Workload, programs: Sequence[Program], lesson_id: str
) -> Generator[Fact, None, float]:
    """Returns the rate."""

    def read() -> float:
        time.sleep(_READING_PAUSE_SECONDS)
        return timed(lambda: product.client.get(f"/lessons/{lesson_id}").raise_for_status())

    idle = Timing.of([read() for _ in range(_IDLE_READS)])
    started = time.perf_counter()
    with ThreadPoolExecutor(len(programs)) as learners:
        ends = [learners.submit(_learner, product, workload, program) for program in programs]
        reads = []
        while not all(end.done() for end in ends):
            reads.append(read())
    verdicts, times = zip(*(end.result() for end in ends), strict=True)
    rate = len(programs) / float(max(times) - started)
    busy = Timing.of(reads)
    yield f"Burst of {len(programs)}, Submits a second", rate
    yield "Burst, Submits lost or misjudged", len(programs) - verdicts.count(workload.verdict)
    yield "A lesson page when idle, p95 ms", idle.p95_ms
    yield "A lesson page during the burst, p95 ms", busy.p95_ms
    yield "That, over its p95 when idle, times", busy.p95_ms / idle.p95_ms
    yield "The slowest lesson page during the burst, ms", max(reads)
    yield "Memory of the whole product after the burst, MB", product.memory_mb()
    return rate


def stock_burst_facts(
    stock: StockServer, cases: Sequence[StockCase], programs: Sequence[Program], our_rate: float
) -> Iterator[Fact]:
    """Each client has a process, since the stock client keeps one Python busy."""
    work = partial(stock.work, cases)
    rates = {}
    for clients in _STOCK_CLIENTS:
        with ProcessPoolExecutor(clients, get_context("spawn")) as pool:
            list(pool.map(work, programs[-2 * clients :]))
            taken = timed(partial(_drain, pool.map, work, programs[:_STOCK_SUBMITS]))
        rates[clients] = _STOCK_SUBMITS / taken * 1000
    best = max(rates, key=rates.__getitem__)
    yield f"Burst on stock, at its best with {best} clients, Submits a second", rates[best]
    yield "Our burst, over that, times", our_rate / rates[best]


def _drain(results: Callable[..., Iterator[object]], *arguments: object) -> None:
    list(results(*arguments))


def _learner(product: Product, workload: Workload, program: Program) -> tuple[str, float]:
    """Asks as the page does. 300 clients of httpx would take the CPU that is being measured."""
    address = product.client.base_url
    headers = {"Content-Type": "application/json"}

    def ask(method: str, path: str, body: object = None) -> Any:
        with closing(http.client.HTTPConnection(address.host, address.port)) as connection:
            connection.request(method, path, json.dumps(body) if body else None, headers)
            response = connection.getresponse()
            headers.setdefault("Cookie", response.getheader("Set-Cookie", "").partition(";")[0])
            return json.load(response)

    answer = {"source": program.source, "labels": workload.labels}
    job = ask("POST", f"/api/exercises/{workload.exercise}/submissions?wait=1", answer)
    while job.get("state") in ("queued", "running"):
        job = ask("GET", f"/api/submissions/{job['id']}?wait={math.ceil(job['place'] / 20) or 30}")
    return (job.get("report") or {}).get("verdict", "lost"), time.perf_counter()
