"""What an instructor could build from stock parts: a Spark Connect server and its client.

There is no sandbox here, so it only ever runs the bench's own programs.
"""

import io
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.session import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from app.bench.ports import free_port
from app.grading.program import Program
from app.limits import PlatformFault
from app.workdir import remove_tree

_START_SECONDS = 120
_CONNECT_MODE = "SPARK_CONNECT_MODE_ENABLED"


@dataclass(frozen=True, slots=True)
class StockCase:
    tables: Mapping[str, pa.Table]
    files: Mapping[str, bytes] = field(default_factory=dict)
    plain_names: Mapping[str, str] = field(default_factory=dict)  # by qualified name


@dataclass(frozen=True, slots=True)
class StockServer:
    address: str
    folder: Path  # where its relative paths start

    def work(
        self, cases: Sequence[StockCase], program: Program, *, explain_each_step: bool = False
    ) -> list[pa.Table]:
        """In a fresh session: the program on each case, and its plan."""
        os.environ[_CONNECT_MODE] = "1"  # or `pyspark.sql.functions` looks for a JVM of its own
        spark = SparkSession.builder.remote(self.address).create()
        try:
            tables = []
            for case in cases:
                self._lay_out(case.files)
                result = _result(spark, program, case)
                tables.append(result.toArrow())
            for frame in _steps(result) if explain_each_step else [result]:
                frame._explain_string()
            return tables
        finally:
            spark.stop()

    def _lay_out(self, files: Mapping[str, bytes]) -> None:
        for entry in self.folder.iterdir():
            if entry.name != "artifacts":
                remove_tree(entry)
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)


def _result(spark: SparkSession, program: Program, case: StockCase) -> Any:
    # Cases share a session here, and every run shares the global views.
    source = re.sub(r"\.create((?:Global)?TempView)", r".createOrReplace\1", program.source)
    for qualified, plain in case.plain_names.items():
        source = source.replace(qualified, plain)
    names: dict[str, Any] = {"spark": spark, "__name__": "__main__"}
    for name, rows in case.tables.items():
        names[name] = spark.createDataFrame(rows, from_arrow_schema(rows.schema))
        if program.language == "sql" or re.search(r"\.(sql|table)\(", source):
            names[name].createOrReplaceTempView(name)
    if program.language == "sql":
        return spark.sql(source)
    with redirect_stdout(io.StringIO()):
        exec(source, names)
    return names["result"]


@contextmanager
def stock_server() -> Iterator[StockServer]:
    """Default settings, apart from its address, a checkpoint folder and having no web UI."""
    port = free_port()
    home = str(distribution("pyspark").locate_file("pyspark"))
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.ui.enabled": "false",
        "spark.checkpoint.dir": "checkpoints",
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
            yield StockServer(f"sc://127.0.0.1:{port}", Path(folder))
        finally:
            server.terminate()


def _wait_for_port(port: int, server: "subprocess.Popen[Any]") -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise PlatformFault("The stock Spark Connect server did not start.")


def _steps(result: DataFrame) -> Iterator[DataFrame]:
    yield result
    plan = result._plan._child
    while plan is not None and plan._child is not None:
        yield DataFrame(plan, result._session)
        plan = plan._child
