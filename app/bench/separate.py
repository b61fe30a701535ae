"""Submit with web, worker, engine and PostgreSQL as separate processes, beside one `serve`."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import httpx

from app.bench.figures import Fact, Row
from app.bench.layout import (
    Layout,
    Service,
    open_layout,
    postgres_is_installed,
    start_database,
)
from app.bench.ports import free_port
from app.bench.product import Site
from app.bench.sides import in_turns
from app.bench.workloads import workloads
from app.content.models import Course
from app.limits import PlatformFault

_NAMES = {"alone": "one `serve`", "web": "separate processes"}


def separate_figures(course: Course, rounds: int, warm_up: int) -> Iterator[Row | Fact]:
    """Both use one engine, in turns, so that neither has a better compiled JVM than the other."""
    if not postgres_is_installed():
        raise PlatformFault("Timing separate processes needs PostgreSQL: apt install postgresql")
    workload = next(workloads())
    exercise = course.exercises[workload.exercise]
    programs = [workload.program(exercise, number) for number in range(warm_up + rounds)]
    with open_layout() as layout, ExitStack() as stack:
        clients = {
            name: stack.enter_context(httpx.Client(base_url=url, timeout=130, trust_env=False))
            for name, url in _start(layout).items()
        }
        for name, client in clients.items():
            layout.wait_for(name, partial(_is_ready, client))
        sides = [partial(Site(client).perform, workload) for client in clients.values()]
        timings = in_turns(sides, programs, warm_up)
    alone, separate = rows = [
        Row(f"Submit, {title}", timing)
        for title, timing in zip(_NAMES.values(), timings, strict=True)
    ]
    added = (separate.ours.p50_ms / alone.ours.p50_ms - 1) * 100
    yield from rows
    yield "Separate processes add to Submit's p50, %", added


def _start(layout: Layout) -> dict[str, str]:
    """Gives the address of each site."""
    ports = {name: str(free_port()) for name in ("spark", *_NAMES)}
    common = {
        "SPARK_FORGE_ENGINE_ADDRESS": f"127.0.0.1:{ports['spark']}",
        "SPARK_FORGE_ENGINE_TOKEN_FILE": str(layout.volume("token") / "token"),
        "SPARK_FORGE_RUNS_PER_MINUTE": "1000000",
    }
    school = common | start_database(layout)
    for name, arguments, variables in (
        ("spark", ["engine", "--port", ports["spark"]], common),
        ("alone", ["serve", "--port", ports["alone"]], common),
        ("web", ["serve", "--port", ports["web"]], school),
        ("worker", ["worker"], school),
    ):
        own = {"SPARK_FORGE_DATA_DIR": str(layout.volume(name))}
        layout.start(name, Service(["spark-forge", *arguments], variables | own))
    layout.wait_for("worker", lambda: "ready for jobs" in layout.output("worker"))
    return {name: f"http://127.0.0.1:{ports[name]}" for name in _NAMES}


def _is_ready(client: httpx.Client) -> bool:
    try:
        return bool(client.get("/api/status").json()["ready"])
    except httpx.TransportError:
        return False
