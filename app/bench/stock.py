"""What an instructor could build from stock parts: a Spark Connect server and its client.

There is no sandbox here, so it only ever runs the bench's own programs.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import distribution
from typing import Any

import pyarrow as pa
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.session import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from app.grading.program import Program
from app.limits import PlatformFault

Tables = Mapping[str, pa.Table]
_START_SECONDS = 120
_CONNECT_MODE = "SPARK_CONNECT_MODE_ENABLED"


@contextmanager
def stock_server() -> Iterator[str]:
    """Default settings, apart from where it listens and that it has no web UI."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = str(distribution("pyspark").locate_file("pyspark"))
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": "false",
    }
    command = [
        f"{home}/bin/spark-submit",
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *(f"--conf={key}={value}" for key, value in settings.items()),
    ]
    variables = {
        "SPARK_HOME": home,
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "TZ": "UTC",
    }
    os.environ.pop(_CONNECT_MODE, None)
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=os.environ | variables, **quiet) as server,
    ):
        try:
            _wait_for_port(port, server)
            yield f"sc://127.0.0.1:{port}"
        finally:
            server.terminate()


def _wait_for_port(port: int, server: "subprocess.Popen[Any]") -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise PlatformFault("The stock Spark Connect server did not start.")


def do_the_same_work(
    address: str, program: Program, cases: Sequence[Tables], *, explain_each_step: bool
) -> list[pa.Table]:
    """In a fresh session: the program on each case, and its plan."""
    os.environ[_CONNECT_MODE] = "1"  # or `pyspark.sql.functions` looks for a JVM of its own
    spark = SparkSession.builder.remote(address).create()
    try:
        results = []
        for case in cases:
            names: dict[str, Any] = {"spark": spark, "__name__": "__main__"}
            for name, rows in case.items():
                names[name] = spark.createDataFrame(rows, from_arrow_schema(rows.schema))
            if program.language == "sql":
                for name in case:
                    names[name].createOrReplaceTempView(name)
                result: Any = spark.sql(program.source)
            else:
                exec(program.source, names)
                result = names["result"]
            results.append(result.toArrow())
        for frame in _steps(result) if explain_each_step else [result]:
            frame._explain_string()
        return results
    finally:
        spark.stop()


def _steps(result: DataFrame) -> Iterator[DataFrame]:
    yield result
    plan = result._plan._child
    while plan is not None and plan._child is not None:
        yield DataFrame(plan, result._session)
        plan = plan._child
