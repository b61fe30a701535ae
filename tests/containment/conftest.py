import socket
from contextlib import suppress

import psutil
import pytest

from app.grading.grader import open_grader
from app.limits import Limits
from app.settings import Settings

TIGHT = Limits(
    wall_seconds=8,
    cpu_seconds=2,
    memory_mb=200,
    threads=8,
    open_files=32,
    disk_mb=5,
    files=50,
    output_kb=8,
    result_rows=10_000,
    result_mb=1,
    plan_mb=1,
    plan_nodes=100,
    plan_depth=40,
    spark_requests=20,
    source_kb=10,
)


@pytest.fixture(scope="package")
def tight_grader(course):
    """Its own Spark, with limits that are quick to reach. Tests may kill its processes."""
    with open_grader(
        Settings(limits=TIGHT, engine_address=None, engine_quick_start=True), course
    ) as grader:
        grader.wait_ready()
        yield grader


@pytest.fixture
def tight_processes(tight_grader):
    """Lists the processes that this grader started, and no others."""

    def listing():
        runner = tight_grader.runner
        found = []
        for child in (runner.endpoint._process, runner.sandboxes._server):
            with suppress(psutil.NoSuchProcess):
                root = psutil.Process(child.pid)
                found += [root, *root.children(recursive=True)]
        return found

    return listing


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / "canary.txt"
    path.write_text("canary-7f3a")
    return path


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server
        with pytest.raises(BlockingIOError):
            server.accept()
