"""A warm Python that forks a confined sandbox on request.

Forks inherit its memory, so it starts clean and never learns of settings, solutions or rows.
"""

import gc
import os
import signal
import socket
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from app.confinement.files import WRITE, Grant
from app.confinement.process import confine, die_with_parent, give_way, prepare_to_confine
from app.connect.protos import allow_deep_plans
from app.limits import Limits
from app.sandbox.inside.script import Interpreter
from app.sandbox.protocol import JOB, READY, Job, Source
from app.wire import Channel

_PRELOADED = [
    "numpy.random",
    "pandas",
    "pyarrow.compute",
    "pyarrow.pandas_compat",
    "pyspark.testing",
    "pyspark.sql.functions",
    "pyspark.sql.connect.functions",
    "pyspark.sql.connect.udf",
    "pyspark.sql.connect.udtf",
    "pyspark.sql.connect.window",
    "pyspark.sql.connect.sql_formatter",
    "pyspark.sql.connect.conf",
    "pyspark.sql.connect.catalog",
]
# Run once before any fork, for the imports and caches that PySpark sets up on first use.
_REHEARSAL = """
from pyspark.sql import Window, functions as F
ranked = F.row_number().over(Window.partitionBy("k").orderBy(F.desc("v")))
kept = rows.filter((F.col("v") > 1) & rows.k.isNotNull()).withColumn("n", ranked)
totals = kept.groupBy("k").agg(F.sum(F.coalesce("v", F.lit(0))).alias("total"))
result = totals.join(rows, "k").select(F.when(F.expr("n = 1"), "a").cast("string")).orderBy("k")
"""


def main(requests: socket.socket, limits: Limits) -> None:
    give_way()
    allow_deep_plans()
    for name in _PRELOADED:
        import_module(name)
    # PySpark tries to import it for every Column operation, and a failed import is slow.
    sys.modules["IPython"] = None  # type: ignore[assignment]
    interpreter = Interpreter()
    own_module = sys.modules["__main__"]  # kept alive while scripts take its place  # noqa: F841
    source = Source(text=_REHEARSAL, language="python")
    rehearsed = interpreter.run(
        Job(source=source, prelude=(), notebook=False, tables=("rows",), files={})
    )
    assert rehearsed.plan, rehearsed.raised
    grants = prepare_to_confine()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()
    server = os.getpid()
    while True:
        scratch, descriptors, _, _ = socket.recv_fds(requests, 4096, 3)
        if not scratch:
            return
        pid = os.fork()
        if pid == 0:
            die_with_parent(server)
            _become_sandbox(interpreter, limits, grants, Path(scratch.decode()), descriptors)
        pidfd = os.pidfd_open(pid)
        socket.send_fds(requests, [str(pid).encode()], [pidfd])
        for descriptor in (*descriptors, pidfd):
            os.close(descriptor)


def _become_sandbox(
    interpreter: Interpreter,
    limits: Limits,
    grants: list[Grant],
    scratch: Path,
    descriptors: list[int],
) -> NoReturn:
    try:
        pipe, stdout, stderr = descriptors
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        os.chdir(scratch)
        tempfile.tempdir = str(scratch)
        interpreter.relay.scratch = scratch
        # The worker watches the CPU time, and names the limit.
        signal.signal(signal.SIGXCPU, signal.SIG_IGN)
        channel = interpreter.relay.channel = Channel(socket.socket(fileno=pipe))
        confine(limits, [*grants, (scratch, WRITE)], keep_open=pipe)
        channel.send(channel.receive(READY))
        channel.send(interpreter.run(channel.receive(JOB)))
        # The worker reads our totals from /proc before it ends us.
        channel.receive(JOB)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), Limits.model_validate_json(sys.argv[2]))
