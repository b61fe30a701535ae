"""The services of docker-compose.yml as separate processes, with two of each but the database."""

import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from sqlalchemy import NullPool, create_engine

from app.bench.layout import open_layout
from app.db.database import database_url
from app.settings import Settings
from tests.school.compose_file import School
from tests.web.running_site import (
    EXERCISE,
    EXERCISE_API,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    SLEEPER,
    post_job,
)

WEBS, WORKERS, SPARKS = (("web", "web-2"), ("worker", "worker-2"), ("spark", "spark-2"))
PATIENCE = 180


@pytest.fixture(scope="module")
def school():
    sooner = {"SPARK_FORGE_WORKER_TIMEOUT_SECONDS": "6", "SPARK_FORGE_ENGINE_QUICK_START": "1"}
    limits = {name: value for name, value in os.environ.items() if "FORGE_LIMITS" in name}
    with open_layout() as layout:
        school = School(layout, ("db", *SPARKS, *WORKERS, *WEBS), **sooner, **limits)
        school.start("db", *SPARKS)
        school.wait_for("db", *SPARKS)
        school.start(*WORKERS, *WEBS)  # all four find an empty database, and migrate it
        school.wait_for(*WORKERS, *WEBS)
        yield school


@pytest.fixture
def visitor(school):
    """Makes one person's clients, for the first web process and for the second."""
    with ExitStack() as stack:

        def visitor():
            cookies = httpx.Cookies().jar
            options = {"cookies": cookies, "timeout": PATIENCE, "trust_env": False}
            return [
                stack.enter_context(httpx.Client(base_url=school.url(x), **options)) for x in WEBS
            ]

        yield visitor


@pytest.fixture
def sql(school):
    variables = school.environment("worker")
    settings = Settings(
        database_url=variables["SPARK_FORGE_DATABASE_URL"],
        database_password_file=variables["SPARK_FORGE_DATABASE_PASSWORD_FILE"],
    )
    engine = create_engine(database_url(settings), poolclass=NullPool)

    def sql(statement):
        with engine.begin() as connection:
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    return sql


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_jobs_begun_on_one_web_process_are_followed_and_cancelled_on_the_other(visitor):
    here, there = visitor()
    sleeper = post_job(here, "/api/runs", SLEEPER, wait=0)
    eventually(lambda: there.get(f"/api/runs/{sleeper['id']}").json()["state"] == "running")
    job = post_job(here, f"{EXERCISE_API}/submissions", RIGHT_ANSWER, labels=RIGHT_KINDS, wait=0)
    assert (job["state"], job["place"]) == ("queued", 1)
    assert visitor()[1].get(f"/api/runs/{sleeper['id']}").status_code == 404
    assert there.post(f"/api/runs/{job['id']}/cancel").status_code == 404
    assert there.post(f"/api/runs/{sleeper['id']}/cancel").json()["state"] == "cancelled"
    graded = there.get(f"/api/submissions/{job['id']}?wait=120").json()
    assert graded["report"]["verdict"] == "passed"
    xray = there.post(f"/api/submissions/{job['id']}/xrays?wait=120", json={}).json()["xray"]
    assert tuple(step["kind"] for step in xray["steps"]) == RIGHT_KINDS


def test_text_that_postgres_cannot_store_is_refused_by_name(visitor):
    refused = visitor()[0].post(f"{EXERCISE_API}/submissions", json={"source": "x = 1\0"})
    assert (refused.status_code, "NUL" in refused.text) == (422, True)


def test_the_owner_signs_in_anywhere_and_tries_a_draft_on_the_workers(school, visitor):
    here, there = visitor()
    links = [re.search(r"/sign-in/\S+", school.layout.output(name))[0] for name in WEBS]
    for client, link in zip((there, here), links, strict=True):  # the later of the two works
        client.get(link)
    file = f"/api/author/files/exercises/{EXERCISE}/solution.py"
    saved = here.get(file).raise_for_status().json()
    edit = saved | {"text": RIGHT_ANSWER + "result = result.limit(0)\n"}
    here.put(file, json=edit).raise_for_status()

    def verdict(api):
        job = post_job(there, f"{api}/submissions", RIGHT_ANSWER, labels=RIGHT_KINDS)
        return job["report"]["verdict"]

    assert (verdict(f"{EXERCISE_API}.draft"), verdict(EXERCISE_API)) == ("failed", "passed")


PRYING = """
import os, socket
from pyspark.sql import functions as F
def pry(_=None):
    found = [dict(os.environ)]
    for attempt in [lambda p=p: open(p).read() for p in {paths!r}] + [socket.socket]:
        try: found.append(attempt())
        except PermissionError: found.append("denied")
    return repr(found)
print(pry())
print(spark.range(1).select(F.udf(pry)("id")).first()[0])
"""


def test_learner_code_cannot_read_the_password_or_the_token(school, visitor):
    client, variables = visitor()[0], school.environment("worker")
    files = [variables[f"SPARK_FORGE_{x}_FILE"] for x in ("DATABASE_PASSWORD", "ENGINE_TOKEN")]
    secrets = [Path(file).read_text().strip() for file in files]
    assert all(len(secret) >= 48 for secret in secrets)
    pids = [school.layout.processes(name)[0].pid for name in WORKERS]
    paths = files + [f"/proc/{pid}/{part}" for pid in pids for part in ("environ", "mem")]
    report = post_job(client, "/api/runs", PRYING.format(paths=paths))["report"]
    assert report["stdout"].count("'denied'") == 2 * (len(paths) + 1), report
    told = [report]
    for file in files:
        told.append(post_job(client, "/api/runs", f"spark.read.text({file!r}).show()")["report"])
        assert told[-1]["error"]
    logs = [school.layout.output(name) for name in school.ports]
    assert "DATABASE" not in report["stdout"]
    assert [secret for secret in secrets if secret in repr([told, logs])] == []


class Learners:
    """Each submits again and again, and repeats a request that gets no answer, as the page does."""

    def __init__(self):
        self.accepted, self.graded = [], []
        self.enough = threading.Event()

    def keep_submitting(self, client):
        number = 0
        while not self.enough.is_set():
            number += 1
            source = f"import time\ntime.sleep(0.5)\n{RIGHT_ANSWER}"
            body = {"source": source, "labels": RIGHT_KINDS, "request_id": str(number)}
            job = self._ask(client, "POST", f"{EXERCISE_API}/submissions", json=body)
            self.accepted.append(job["id"])
            job = self._ask(client, "GET", f"/api/submissions/{job['id']}?wait=120")
            assert job["state"] == "done"
            self.graded.append(job["id"])

    def _ask(self, client, *request, **options):
        deadline = time.monotonic() + PATIENCE
        while (response := client.request(*request, **options)).status_code == 503:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return response.raise_for_status().json()

    def get_on(self):
        """Until what is under way has been graded, and as much again."""
        under_way = set(self.accepted)
        eventually(lambda: under_way <= set(self.graded))
        goal = len(self.graded) + 5
        eventually(lambda: len(self.graded) >= goal)


@pytest.mark.parametrize("rounds", [1, pytest.param(3, marks=pytest.mark.long)])
def test_every_submission_gets_one_grade_whatever_is_killed(school, visitor, sql, rounds):
    sql("""
        DROP TABLE IF EXISTS gradings;
        CREATE TABLE gradings (id text, verdict text);
        CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN INSERT INTO gradings VALUES (NEW.id, NEW.verdict); RETURN NULL; END';
        CREATE OR REPLACE TRIGGER note AFTER UPDATE ON submissions FOR EACH ROW EXECUTE FUNCTION note();
    """)
    [(earlier,)] = sql("SELECT count(*) FROM submissions")
    layout, learners = school.layout, Learners()

    def workers():
        return sql("SELECT count(*) FROM queue_workers")[0][0]

    def revive():
        school.start(*(name for name in school.ports if not layout.processes(name)))
        eventually(lambda: workers() == 2)

    def kill(name):
        # Every slot of every worker is busy, so the blow cannot miss.
        busy = "SELECT count(*), (SELECT sum(slots) FROM queue_workers) FROM queue_jobs WHERE state = 'running'"
        eventually(lambda: len(set(sql(busy)[0])) == 1)
        layout.kill(name)

    with ThreadPoolExecutor(6) as threads:
        clients = [visitor()[number % 2] for number in range(6)]
        running = [threads.submit(learners.keep_submitting, client) for client in clients]
        try:
            for _ in range(rounds):
                revive()
                for name in ("worker", "spark"):
                    kill(name)
                    learners.get_on()
                kill("db")
                school.start("db")
                school.wait_for("db")
                learners.get_on()
                eventually(lambda: workers() == 1)
        finally:
            learners.enough.set()
        for each in running:
            each.result()

    assert sorted(sql("SELECT * FROM gradings")) == sorted((x, "passed") for x in learners.accepted)
    assert sql("SELECT count(*) FROM submissions") == [(earlier + len(learners.accepted),)]
    assert "lost its worker" in layout.output("worker-2")
    assert [name for name in school.ports if "time.sleep" in layout.output(name)] == []
    assert layout.stop("worker-2") == 0
    assert workers() == 0
