"""Health checks, metrics and the status page."""

import socket
import threading
import time
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event, func, select
from sqlalchemy.exc import OperationalError

from app.db.database import StorageError, open_database
from app.db.tables import SignIn, User
from app.engine.endpoint import RemoteEngine
from app.engine.server import Server
from app.operations import engines, metrics, totals
from app.operations.engines import Engines, Lookout
from tests.db.fixtures import full_disk, only_sqlite
from tests.operations.proxy import DOCS, listens
from tests.web.running_site import (
    EXERCISE_API,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    occupy_a_worker,
    post_job,
)

TOKEN = {"Authorization": "Bearer sample-token"}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def scrape(site):
    text = site.client().get("/metrics", headers=TOKEN).raise_for_status().text
    return {
        " ".join([sample.name.removeprefix("spark_forge_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_probes_take_any_host_and_leave_nothing_behind(start_site):
    site = start_site(allowed_hosts=["forge.example"])
    probe = site.client(headers={"Host": "web:8000"})
    eventually(lambda: probe.get("/readyz").status_code == 200)
    assert probe.get("/readyz").json() == {"database": True, "spark": True, "workers": True}
    assert probe.get("/healthz").status_code == probe.head("/healthz").status_code == 200
    assert (probe.get("/metrics").status_code, probe.get("/").status_code) == (404, 400)
    assert not probe.cookies
    with site.services.database() as session:
        assert [session.scalar(select(func.count()).select_from(x)) for x in (User, SignIn)] == [
            0,
            0,
        ]


def test_without_spark_or_the_database_it_is_alive_but_not_ready(site, monkeypatch):
    def refuse(*_):
        raise OperationalError(None, None, OSError())

    probe = site.client()
    monkeypatch.setattr(engines, "LOST_AFTER", timedelta(0))
    assert (probe.get("/readyz").status_code, probe.get("/readyz").json()["spark"]) == (503, False)
    probe.get(f"/sign-in/{site.services.owner_link.secret}")
    assert "Spark is starting, or does not answer" in probe.get("/status").text
    event.listen(engine := site.services.database.kw["bind"], "before_cursor_execute", refuse)
    assert (probe.get("/readyz").status_code, probe.get("/healthz").status_code) == (503, 200)
    assert probe.get("/readyz").json() == {"database": False}
    event.remove(engine, "before_cursor_execute", refuse)


def test_metrics_follow_the_queue_and_outlive_a_restart(start_site):
    site = start_site(metrics_token="sample-token", workers=1)
    client, url = site.client(), f"{EXERCISE_API}/submissions"
    for headers in ({}, {"Authorization": "Bearer other"}, {"Authorization": b"Bearer \xe9"}):
        assert client.get("/metrics", headers=headers).status_code == 401
    free = occupy_a_worker(site)
    job = post_job(client, url, RIGHT_ANSWER, labels=RIGHT_KINDS, wait=0.3)
    busy = scrape(site)
    assert (busy["queue_depth"], busy["jobs_running"], busy["workers"]) == (1, 1, 1)
    assert busy["oldest_ungraded_seconds"] >= 0.3
    free()
    client.get(f"/api/submissions/{job['id']}?wait=120")
    post_job(client, url, "1 / 0")
    site.stop()

    site = start_site(metrics_token="sample-token")
    after = scrape(site)
    assert (after["verdicts_total passed"], after["verdicts_total error"]) == (1, 1)
    assert (after["queue_depth"], after["verdicts_total platform_fault"]) == (0, 0)
    assert after["wait_seconds_count"] == after["grading_seconds_bucket +Inf"] == 2
    assert after["wait_seconds_bucket 0.25"] <= 1
    assert after["wait_seconds_sum"] >= 0.3
    owner = site.client()
    owner.get(f"/sign-in/{site.services.owner_link.secret}")
    assert "<dt>Passed</dt><dd>1</dd>" in owner.get("/status").text


def test_the_counts_of_several_processes_add_up(database, database_address, tmp_path):
    def grade_many():
        with open_database(tmp_path / "data", database_address) as own:
            for _ in range(10):
                totals.count_grade(own, "sample", "failed", wait=0.2, grading=2)
                totals.save(own)

    threads = [threading.Thread(target=grade_many) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    figures = metrics.gather(database, waiting=0, running=0, workers=0)
    assert (figures.totals.verdicts, figures.totals.grading.seconds) == ({"failed": 30}, 60)
    assert (figures.totals.wait.at_most[0.1], figures.totals.wait.bound_for(0.95)) == (0, 0.25)
    assert [x.name for x in figures.collect() if f"`{x.name}" not in DOCS] == []


@only_sqlite
def test_counts_wait_for_a_database_that_refuses_them(database):
    totals.count_grade(database, "sample", "x" * 100_000, wait=0, grading=0)
    with full_disk(database), pytest.raises(StorageError):
        totals.save(database)
    assert metrics.gather(database, waiting=0, running=0, workers=0).totals.wait.count == 1


@contextmanager
def engine_without_spark(port=0, starts=1):
    """The real server, around a supervisor that has no JVM to start."""
    spark = SimpleNamespace(jvm=SimpleNamespace(session_count=0))
    server = Server(SimpleNamespace(spark=lambda: spark, starts=starts), "sample")
    with closing(socket.create_server(("127.0.0.1", port))) as listener:
        (thread := threading.Thread(target=server.serve, args=(listener,))).start()
        yield server, listener
        with suppress(OSError):
            server.drain(listener, 0)
        thread.join()


def test_a_restart_counts_once_however_many_workers_see_it(database, tmp_path):
    def seen_by_two_workers(*listeners):
        addresses = ",".join(f"127.0.0.1:{each.getsockname()[1]}" for each in listeners)
        for _ in range(2):
            Lookout(database, RemoteEngine(addresses, token)).look(threading.Event())
        with database() as session:
            return engines.read(session)

    (token := tmp_path / "token").write_text("sample")
    with engine_without_spark(starts=3) as (_, steady):
        with engine_without_spark() as (_, doomed):
            port = doomed.getsockname()[1]
            assert seen_by_two_workers(steady, doomed) == Engines(answering=2, restarts=2)
        with engine_without_spark(port) as (_, replacement):
            assert seen_by_two_workers(steady, replacement) == Engines(answering=2, restarts=3)


def test_a_draining_engine_refuses_new_runs_and_waits_for_those_it_has():
    with engine_without_spark() as (server, listener):
        port, draining = (
            listener.getsockname()[1],
            threading.Thread(target=server.drain, args=(listener, 60)),
        )
        with server._admission.enter(alone=False):
            draining.start()
            eventually(lambda: not listens(port))
            draining.join(0.1)
            assert draining.is_alive()
        draining.join(30)
        assert not draining.is_alive()
