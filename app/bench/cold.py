"""A new process with a new Spark, as graders that start a container for each submission have."""

import pickle
import subprocess
import sys
import time
from collections.abc import Sequence

from app.bench.stock import StockCase, stock_server
from app.grading.program import Program
from app.limits import PlatformFault


def on_a_new_spark(cases: Sequence[StockCase], program: Program) -> float:
    """Milliseconds until it has its answers. The time that Spark takes to stop is not counted."""
    started = time.perf_counter()
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        with process.stdin:
            pickle.dump((cases, program), process.stdin)
        if not process.stdout.readline():
            raise PlatformFault("The new Spark failed.")
        return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    with stock_server() as _stock:
        _stock.work(*pickle.load(sys.stdin.buffer))  # from the bench's own process
        print("done", flush=True)
