"""The real app on a real port, around the grader that the whole test session shares."""

from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import pytest

from app.db.database import open_database
from app.settings import Settings
from app.web.application import open_services
from app.web.listener import address_of, listen
from app.web.server import serving_in_a_thread
from app.web.services import Services

LESSON = "narrow-and-wide"
EXERCISE = "de202-orders-by-region"
EXERCISE_API = f"/api/exercises/{EXERCISE}"

RIGHT_ANSWER = """from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "shipped")
    .withColumn("net", F.col("amount") - F.coalesce("discount", F.lit(0)))
    .groupBy("region")
    .agg(F.count("*").alias("order_count"), F.sum("net").alias("total_net_amount"))
)
"""
RIGHT_KINDS = ("narrow", "narrow", "wide")
# Keeps a worker busy until it is cancelled.
SLEEPER = "import time\ntime.sleep(25)"


@dataclass
class Site:
    url: str
    services: Services
    _stack: ExitStack

    def client(self, **options) -> httpx.Client:
        """A new visitor."""
        client = httpx.Client(base_url=self.url, timeout=150, trust_env=False, **options)
        return self._stack.enter_context(client)

    def stop(self) -> None:
        self._stack.close()


@pytest.fixture
def start_site(tmp_path, course, grader):
    """Every site that one test starts has the same data folder."""
    sites = []

    def start(*, port=0, course=course, **options) -> Site:
        settings = Settings(**{"data_dir": tmp_path / "data"} | options)
        with ExitStack() as stack:
            listener = stack.enter_context(listen("127.0.0.1", port))
            url = address_of(listener)
            database = stack.enter_context(open_database(settings.data_dir))
            services = stack.enter_context(open_services(settings, course, grader, database))
            stack.enter_context(serving_in_a_thread(services, listener))
            sites.append(Site(url, services, stack.pop_all()))
        return sites[-1]

    yield start
    for started in sites:
        started.stop()


@pytest.fixture
def site(start_site) -> Site:
    return start_site()


def post_job(client, url, source, *, wait=120, **body):
    response = client.post(url, params={"wait": wait}, json={"source": source, **body})
    assert response.status_code == 200, response.text
    return response.json()


def occupy_a_worker(site: Site):
    """Returns a function that frees the worker again."""
    client = site.client()
    job = post_job(client, "/api/runs", SLEEPER, wait=0)
    return lambda: client.post(f"/api/runs/{job['id']}/cancel").json()
