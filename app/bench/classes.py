"""The pages and exports of a class, timed over HTTP, with the queries that each one makes."""

import statistics
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import event

from app.accounts import sign_ins
from app.bench.big_class import fill_class
from app.bench.figures import Fact, timed
from app.content.models import Course
from app.db.database import Database, open_database
from app.db.tables import User
from app.grading.grader import open_grader
from app.settings import Settings
from app.web.application import open_services
from app.web.listener import address_of, listen
from app.web.middleware import COOKIE
from app.web.server import serving_in_a_thread

Visits = dict[str, dict[str, str]]  # for each cookie, the addresses by name

_SIZES = (300, 3_000)
_ROUNDS = 3


def class_facts(course: Course) -> Iterator[Fact]:
    with open_grader(Settings(engine_quick_start=True), course) as grader:
        grader.wait_ready()
        for size in _SIZES:
            with ExitStack() as stack:
                settings = Settings(
                    data_dir=Path(stack.enter_context(tempfile.TemporaryDirectory()))
                )
                database = stack.enter_context(open_database(settings.data_dir))
                visits = plan_visits(database, course, size)
                listener = stack.enter_context(listen("127.0.0.1", 0))
                services = stack.enter_context(open_services(settings, course, grader, database))
                stack.enter_context(serving_in_a_thread(services, listener))
                for name, taken, queries in visit_pages(database, address_of(listener), visits):
                    yield f"Class of {size:,}: {name} ({queries} queries), ms", taken


def plan_visits(database: Database, course: Course, size: int, assigned: int = 20) -> Visits:
    with database.begin() as session:
        session.add(owner := User(role="owner"))
        session.flush()
        staff, own, learner = fill_class(session, owner, course, size, assigned)
        return {
            sign_ins.sign_in(session, user, sign_ins.Browser("")): pages
            for user, pages in ((owner, staff), (learner, own))
        }


def visit_pages(
    database: Database, address: str, visits: Visits
) -> Iterator[tuple[str, float, int]]:
    """Each page's name, its median time and its number of queries."""
    for cookie, pages in visits.items():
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
        # Not those of background threads, which come when they please.
        if threading.current_thread().name.startswith("AnyIO"):
            queries.append(None)

    event.listen(database.kw["bind"], "before_cursor_execute", count)
    try:
        yield queries
    finally:
        event.remove(database.kw["bind"], "before_cursor_execute", count)
