"""The product as a user starts it, reached over HTTP."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
import psutil

from app.bench.workloads import Workload
from app.grading.program import Program
from app.limits import PlatformFault

COMMAND = (sys.executable, "-c", "from app.cli.main import cli; cli()")


class Site:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client

    def wait_until_ready(self) -> None:
        while not (status := self.client.get("/api/status?wait=60").json())["ready"]:
            if status["failed"]:
                raise PlatformFault("Spark could not start.")

    def ask(self, path: str, program: Program, **more: object) -> dict[str, Any]:
        """Posts a job, and gives its finished report."""
        body = {"source": program.source, "language": program.language, **more}
        job = self.client.post(f"/api{path}?wait=120", json=body).raise_for_status().json()
        if job["state"] != "done":
            raise PlatformFault(f"A job did not finish: {job}")
        report: dict[str, Any] = job["report"] or job["xray"]
        return report

    def perform(self, workload: Workload, program: Program) -> None:
        exercise = f"/exercises/{workload.exercise}"
        if workload.action == "xray":
            report = self.ask("/xrays", program)
            as_expected = not report["problem"]
        else:
            path = f"{exercise}/runs" if workload.action == "run" else f"{exercise}/submissions"
            labels = {"labels": workload.labels} if workload.action == "submit" else {}
            report = self.ask(path, program, **labels)
            as_expected = report["verdict"] == workload.verdict
        if not as_expected:
            raise PlatformFault(f"{workload.name} got the wrong report: {report}")


class Product(Site):
    """A site that is one `serve`, started by us."""

    def __init__(self, process: "subprocess.Popen[str]", client: httpx.Client) -> None:
        super().__init__(client)
        self.process = process

    def processes(self) -> list[psutil.Process]:
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def memory_mb(self) -> float:
        """Proportional set size, which counts a page that forks share once."""
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total / 2**20


def default_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if "SPARK_FORGE_" not in name}


@contextmanager
def serving(data_dir: str | None = None, **variables: str) -> Iterator[Product]:
    """With default settings, apart from the rate limit and `variables`."""
    environment = {**default_environment(), "SPARK_FORGE_RUNS_PER_MINUTE": "1000000", **variables}
    environment["SPARK_FORGE_LOG_LEVEL"] = "warning"  # or each grade would print a line
    with tempfile.TemporaryDirectory() as scratch:
        command = [*COMMAND, "serve", "--port", "0", "--data-dir", data_dir or scratch]
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout is not None
                address = re.search(r"http://\S+", process.stdout.readline())
                if address is None:
                    raise PlatformFault("`serve` did not start.")
                with httpx.Client(base_url=address[0], timeout=130, trust_env=False) as client:
                    yield Product(process, client)
            finally:
                process.terminate()
