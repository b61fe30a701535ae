import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
import typer

from app.cli.serve import serve
from app.confinement import ConfinementUnavailable

COMMAND = [sys.executable, "-c", "from app.cli.main import cli; cli()", "serve"]


@contextmanager
def serving(data_dir):
    """Yields the process, a client for it and the owner's link."""
    command = [*COMMAND, "--port", "0", "--data-dir", str(data_dir)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            lines = [process.stdout.readline() for _ in range(2)]
            assert all(lines), process.stderr.read()
            address, link = (re.search(r"http://\S+", line)[0] for line in lines)
            with httpx.Client(base_url=address, timeout=150, trust_env=False) as client:
                yield process, client, link
        finally:
            process.terminate()


def assert_stops_cleanly(process, stop):
    children = psutil.Process(process.pid).children(recursive=True)
    stop()
    _, errors = process.communicate(timeout=90)
    assert process.returncode == 0
    assert "Traceback" not in errors
    assert "could not start" not in errors
    psutil.wait_procs(children, timeout=10)
    assert [child for child in children if is_alive(child)] == []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def refusal(*options):
    result = subprocess.run([*COMMAND, *map(str, options)], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def test_it_serves_signs_the_owner_in_and_leaves_no_process_after_ctrl_c(tmp_path):
    with serving(tmp_path) as (process, client, link):
        assert "Sign out" in client.get(link, follow_redirects=True).text
        assert client.get("/api/status", params={"wait": 120}).json()["ready"]
        job = client.post("/api/runs?wait=120", json={"source": "print(spark.range(3).count())"})
        assert job.json()["report"]["stdout"] == "3\n"
        client.post("/api/runs", json={"source": "while True: pass"})
        # A terminal sends Ctrl-C to the whole process group.
        assert_stops_cleanly(process, lambda: os.killpg(process.pid, signal.SIGINT))


def test_lessons_are_readable_and_sigterm_is_obeyed_while_spark_warms_up(tmp_path):
    with serving(tmp_path) as (process, client, _):
        lesson = client.get("/lessons/narrow-and-wide")
        assert "Knowledge check" in lesson.text
        assert 'data-spark="warming"' in lesson.text
        client.post("/api/runs", json={"source": "print(1)"})
        assert_stops_cleanly(process, process.terminate)


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal("--port", port, "--data-dir", tmp_path)
    assert message == f"Port {port} is already in use. Choose another with --port.\n"


def test_a_broken_course_lists_its_problems(tmp_path):
    message = refusal("--port", 0, "--data-dir", tmp_path / "data", "--course", tmp_path)
    assert message.startswith("The course has ")


def test_a_data_folder_that_cannot_be_used_gets_one_line(tmp_path):
    (tmp_path / "spark-forge.sqlite3").write_text("These are not the pages of a database.")
    message = refusal("--port", 0, "--data-dir", tmp_path)
    assert message == f"Cannot keep data in {tmp_path}: file is not a database\n"


def test_it_refuses_to_start_without_confinement(tmp_path, monkeypatch, capsys):
    def unavailable(*_, **__):
        raise ConfinementUnavailable("Landlock is switched off.")

    monkeypatch.setattr("app.grading.grader.open_grader", unavailable)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own handlers
    with pytest.raises(typer.Exit):
        serve(port=0, data_dir=tmp_path)
    assert "Landlock is switched off." in capsys.readouterr().err
