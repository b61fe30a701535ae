"""Real `serve`, killed at random and worked for a long time."""

import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from app.bench.product import serving
from app.engine.client import connect
from app.engine.endpoint import RemoteEngine
from app.workdir import files_under
from tests.containment.processes import find, separate_engine, still_running

EXERCISE = "de202-orders-by-region"
SUBMIT = f"/api/exercises/{EXERCISE}/submissions"
LABELS = ["narrow", "narrow", "wide"]


@pytest.fixture
def solution(course):
    return course.exercises[EXERCISE].solutions["python"]


def grades(data_dir):
    with closing(sqlite3.connect(data_dir / "spark-forge.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return database.execute("SELECT request_id, state, verdict FROM submissions").fetchall()


@pytest.mark.parametrize(
    ("count", "roles"),
    [
        (24, ["sandbox", "jvm", "web"]),
        pytest.param(
            200, ["sandbox", "jvm", "web", "engine", "fork server"] * 3, marks=pytest.mark.long
        ),
    ],
)
def test_each_accepted_submission_is_graded_once_despite_kills(tmp_path, solution, count, roles):
    chance = random.Random(count)
    roles = chance.sample(roles, len(roles))
    batches = [range(start, count, len(roles)) for start in range(len(roles))]
    cookies = [httpx.Cookies() for _ in batches]
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    ever_started = set()
    while True:
        with serving(str(tmp_path), TMPDIR=str(temporary)) as product:
            product.wait_until_ready()
            killed_web = False
            while roles and not killed_web:
                role = roles.pop()
                product.client.cookies = cookies.pop()
                for number in batches.pop():
                    body = {
                        "source": f"{solution}\n# {number}",
                        "language": "python",
                        "labels": LABELS,
                        "request_id": f"request-{number}",
                    }
                    for _ in range(2):  # a double click
                        product.client.post(SUBMIT, json=body).raise_for_status()
                time.sleep(chance.uniform(0, 1))
                processes = product.processes()
                ever_started.update(processes)
                killed_web = role == "web"
                for process in processes[:1] if killed_web else find(role, processes):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                # The next blow lands on work in progress too, rather than on a restart.
                while not killed_web and any(state == "queued" for _, state, _ in grades(tmp_path)):
                    time.sleep(0.2)
            while not killed_web and any(state == "queued" for _, state, _ in grades(tmp_path)):
                time.sleep(0.2)
        assert still_running(ever_started) == []
        if not killed_web:
            break
    assert sorted(grades(tmp_path)) == sorted(
        (f"request-{number}", "done", "passed") for number in range(count)
    )
    assert list(temporary.iterdir()) == []


def mixed(solution, number):
    """A source, and the verdict that it should get."""
    return [
        (solution, "passed"),
        (solution.replace("shipped", f"state {number}"), "failed"),
        (solution + "\nresult.cache().show()", "passed"),
        (f"result = orders.select('column_{number}')", "error"),
        (solution, "passed"),
        (solution + "\nresult.createTempView('v'); result = spark.table('v')", "passed"),
        ("print('x' * 2**20)", "limit"),
        ("result = spark.read.text('/data')", "refused"),
        (solution + "\nresult = result.localCheckpoint()", "passed"),
        (solution + "\nresult.select(F.udf(str)('region')).show()", "passed"),
        (solution + "\nopen('note', 'w').write('x'); result.write.json('out')", "passed"),
    ][number % 11 if number % 55 < 11 else number % 8]


@pytest.mark.parametrize("count", [66, pytest.param(5000, marks=pytest.mark.long)])
def test_a_soak_ends_as_it_began(tmp_path, solution, count):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    with (
        separate_engine(tmp_path, TMPDIR=str(temporary)) as (engine, variables),
        serving(**variables) as product,
    ):
        product.wait_until_ready()

        def learner(numbers):
            with httpx.Client(
                base_url=product.client.base_url, timeout=130, trust_env=False
            ) as client:
                for number in numbers:
                    source, verdict = mixed(solution, number)
                    job = client.post(
                        f"{SUBMIT}?wait=120",
                        json={
                            "source": f"{source}\n# {number}",
                            "language": "python",
                            "labels": LABELS,
                        },
                    ).json()
                    assert job["report"]["verdict"] == verdict

        def census():
            time.sleep(2)  # clean-up runs behind the reply
            processes = [*product.processes(), engine, *engine.children(recursive=True)]
            endpoint = RemoteEngine(variables["SPARK_FORGE_ENGINE_ADDRESS"], tmp_path / "token")
            with connect(endpoint, lambda: None) as client:
                sessions = client.greeting.sessions
            entries = list(files_under(temporary))
            return {
                "memory": round(
                    sum(process.memory_full_info().pss for process in processes) / 2**20
                ),
                "processes": len(processes),
                "handles": sum(process.num_fds() for process in processes),
                "sessions": sessions,
                "run folders": sum(
                    path.parent.name == "runs" or path.name.startswith("tmp") for path, _ in entries
                ),
                "scratch MB": round(sum(size for _, size in entries) / 2**20),
            }

        readings = []
        parts = 2 if count < 1000 else 5
        for part in range(parts):
            numbers = range(part * count // parts, (part + 1) * count // parts)
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(learner, (numbers[::2], numbers[1::2])))
            readings.append(census())
            print(numbers.stop, readings[-1])
    first, last = readings[0], readings[-1]
    allowed_growth = {
        "memory": 400 if count < 1000 else 150,
        "processes": 1,
        "handles": 20,
        "sessions": 2,
        "run folders": 1,
        "scratch MB": 20,
    }
    assert {
        name: (first[name], last[name])
        for name in first
        if last[name] - first[name] > allowed_growth[name]
    } == {}
