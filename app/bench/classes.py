"""The pages and exports of a class, timed over HTTP, with the queries that each one makes."""

import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import event

from app.accounts import sign_ins
from app.bench.big_class import fill_class
from app.bench.figures import timed
from app.content.models import Course
from app.db.database import Database, open_database
from app.db.tables import User
from app.grading.grader import open_grader
from app.settings import Settings
from app.web.application import open_services
from app.web.listener import address_of, listen
from app.web.middleware import COOKIE
from app.web.server import serving_in_a_thread

_SIZES = (300, 3_000)
_ROUNDS = 3


def class_facts(course: Course) -> Iterator[tuple[str, float]]:
    with open_grader(Settings(engine_quick_start=True), course) as grader:
        grader.wait_ready()
        for size in _SIZES:
            with ExitStack() as stack:
                settings = Settings(
                    data_dir=Path(stack.enter_context(tempfile.TemporaryDirectory()))
                )
                database = stack.enter_context(open_database(settings.data_dir))
                listener = stack.enter_context(listen("127.0.0.1", 0))
                services = stack.enter_context(open_services(settings, course, grader, database))
                stack.enter_context(serving_in_a_thread(services, listener))
                for name, taken, queries in visit_pages(
                    database, course, address_of(listener), size
                ):
                    yield f"Class of {size:,}: {name} ({queries} queries), ms", taken


def visit_pages(
    database: Database, course: Course, address: str, size: int, assigned: int = 20
) -> Iterator[tuple[str, float, int]]:
    """Each page's name, its median time and its number of queries."""
    with database.begin() as session:
        session.add(owner := User(role="owner"))
        session.flush()
        staff, own, learner = fill_class(session, owner, course, size, assigned)
        cookies = [sign_ins.sign_in(session, x, sign_ins.Browser("")) for x in (owner, learner)]
    for cookie, pages in zip(cookies, (staff, own), strict=True):
        with httpx.Client(cookies={COOKIE: cookie}, timeout=120, trust_env=False) as client:
            for name, path in pages.items():
                with _queries_of(database) as queries:
                    times = [timed(partial(_get, client, address + path)) for _ in range(_ROUNDS)]
                yield name, statistics.median(times), len(queries) // _ROUNDS


def _get(client: httpx.Client, url: str) -> None:
    client.get(url).raise_for_status()


@contextmanager
def _queries_of(database: Database) -> Iterator[list[None]]:
    queries: list[None] = []

    def count(*_: object) -> None:
        queries.append(None)

    event.listen(database.kw["bind"], "before_cursor_execute", count)
    try:
        yield queries
    finally:
        event.remove(database.kw["bind"], "before_cursor_execute", count)
