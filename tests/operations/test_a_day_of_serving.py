"""One real `serve`, which borrows the engine of the tests: what it logs, and how it stops."""

import json
import os
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
from typer.testing import CliRunner

from app.cli.main import cli
from app.cli.serve import _announce
from app.db.database import FILE_NAME
from app.web.listener import listen
from app.web.middleware import COOKIE
from tests.cli.test_serve import COMMAND
from tests.operations.proxy import listens
from tests.operations.test_logs import CANARY
from tests.operations.test_watching import eventually
from tests.web.running_site import EXERCISE_API, RIGHT_ANSWER, RIGHT_KINDS, SLEEPER, post_job

SUBMIT = f"{EXERCISE_API}/submissions"
PROFILE = {"name": "Sam Sample", "email": "sam@example.edu"}


@contextmanager
def serving(folder, grader, log):
    engine, token = grader.runner.endpoint.connect(lambda: None)
    with engine:
        address = "{}:{}".format(*engine.getpeername())
    (token_file := log.with_name("token")).write_text(token)
    settings = {
        "ENGINE_ADDRESS": address,
        "ENGINE_TOKEN_FILE": str(token_file),
        "METRICS_TOKEN": CANARY,
        "LOG_LEVEL": "debug",
        "SHUTDOWN_SECONDS": "120",
    }
    environment = os.environ | {f"SPARK_FORGE_{name}": x for name, x in settings.items()}
    command = [*COMMAND, "--port", "0", "--data-dir", str(folder)]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            url, link = (re.search(r"http://\S+", process.stdout.readline())[0] for _ in range(2))
            yield process, url, link, token
        finally:
            process.kill()


def leave_canaries(client, folder):
    client.post("/account/password", data={"password": f"{CANARY}-password"})
    client.get(f"/reset/{CANARY}?code={CANARY}", headers={"User-Agent": CANARY})
    client.get(f"/{CANARY}", headers={"Authorization": f"Bearer {CANARY}"})
    quoted = post_job(
        client, SUBMIT, f"print('{CANARY}')\nresult = spark.sql(\"SELECT int('{CANARY}')\")"
    )
    assert CANARY in json.dumps(quoted["report"]["error"])
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON drafts BEGIN SELECT raise(ABORT, 'no'); END"
        )
    assert client.put("/api/playground/draft", json={"source": CANARY}).status_code == 500


def test_the_log_keeps_no_secret_and_sigterm_loses_no_work(tmp_path, grader, start_site):
    folder, log = tmp_path / "data", tmp_path / "log"
    with (
        serving(folder, grader, log) as (process, url, link, token),
        httpx.Client(
            base_url=url, timeout=150, trust_env=False, headers={"Connection": "close"}
        ) as client,
        ThreadPoolExecutor() as threads,
    ):
        client.get(link)
        assert client.get("/api/status?wait=120").json()["ready"]
        leave_canaries(client, folder)
        slow = f"import time; time.sleep(2)\n{RIGHT_ANSWER}"
        running = threads.submit(post_job, client, SUBMIT, slow, labels=RIGHT_KINDS)
        metrics = {"url": "/metrics", "headers": {"Authorization": f"Bearer {CANARY}"}}
        eventually(lambda: "jobs_running 1" in client.get(**metrics).text)
        waiting = post_job(client, SUBMIT, RIGHT_ANSWER, labels=RIGHT_KINDS, wait=0)
        process.terminate()
        eventually(lambda: not listens(client.base_url.port))
        assert running.result()["report"]["verdict"] == "passed"
        assert process.wait(60) == 0

    text = log.read_text()
    for secret in (CANARY, token, link.rpartition("/")[2], client.cookies[COOKIE], "groupBy"):
        assert secret not in text
    lines = [json.loads(line) for line in text.splitlines()]
    assert [x["verdict"] for x in lines if x["event"] == "Graded."] == ["error", "passed"]
    assert {"/reset/{secret}", "/api/playground/draft"} <= {x.get("route") for x in lines}
    assert "IntegrityError: SQLITE_CONSTRAINT_TRIGGER" in text

    again = start_site().client(cookies={COOKIE: client.cookies[COOKIE]})
    report = again.get(f"/api/submissions/{waiting['id']}?wait=120").json()["report"]
    assert report["verdict"] == "passed"


def test_a_job_that_outlasts_the_wait_stays_owed(site):
    post_job(site.client(), SUBMIT, SLEEPER, wait=0)
    site.services.dispatcher.drain(0.1)
    site.stop()
    with closing(sqlite3.connect(site.services.settings.data_dir / FILE_NAME)) as connection:
        assert connection.execute("SELECT state FROM submissions").fetchall() == [("queued",)]


def test_an_owner_with_a_password_gets_no_link_in_the_log_but_can_ask_for_one(site, capsys):
    owner, secret = site.client(), site.services.owner_link.secret
    owner.get(f"/sign-in/{secret}")
    with listen("127.0.0.1", 0) as listener:
        _announce(site.services, listener)
        assert secret in capsys.readouterr().out
        owner.post("/account", data=PROFILE)
        owner.post("/account/password", data={"password": "a sample password"})
        _announce(site.services, listener)
        assert secret not in capsys.readouterr().out
    words = ["owner-link", "--data-dir", str(site.services.settings.data_dir)]
    link = (
        CliRunner()
        .invoke(cli, words, env={"SPARK_FORGE_ALLOWED_HOSTS": '["forge.example"]'})
        .output
    )
    path = link.strip().removeprefix("https://forge.example")
    assert PROFILE["name"] in site.client().get(path, follow_redirects=True).text
