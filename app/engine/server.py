"""The engine's one endpoint. Each connection proves its token, and then holds one lease."""

import hmac
import logging
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from uuid import uuid4

from app.connect.messages import Answer
from app.engine.admission import Admission
from app.engine.datasets import Dataset
from app.engine.errors import JvmLost, SparkError
from app.engine.jvm_process import OUT_OF_MEMORY_EXIT
from app.engine.lease import Lease
from app.engine.protocol import HELLO, REQUEST, Greeting, Missing, Open, Reply, Stopped, Store
from app.engine.spark import Spark
from app.engine.strain import out_of_spark_memory
from app.engine.supervisor import Supervisor
from app.engine.watchdog import Watchdog
from app.engine.workspace import Workspace
from app.limits import PlatformFault
from app.wire import Channel, Closed, Malformed

_log = logging.getLogger(__name__)
_HELLO_SECONDS = 10
_HELLO_BYTES = 1_000
_LOST = Stopped(
    cause="strain",
    limit="spark_memory",
    message="Your code went over Spark's memory or time limit, and stopped it each time it ran.",
)


class Server:
    def __init__(self, supervisor: Supervisor, token: str) -> None:
        self._supervisor = supervisor
        self._token = token
        self._admission = Admission()
        self._watchdog = Watchdog()
        self._instance = uuid4().hex
        self._draining = False

    def serve(self, listener: socket.socket) -> None:
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                if self._draining:
                    return
                raise
            threading.Thread(target=self._converse, args=(connection,), daemon=True).start()

    def drain(self, listener: socket.socket, seconds: float) -> None:
        """Refuses new connections, and gives the runs under way this long to end."""
        self._draining = True
        listener.shutdown(socket.SHUT_RDWR)
        self._admission.wait_until_empty(seconds)

    def _greeting(self) -> Greeting:
        return Greeting(
            sessions=self._supervisor.spark().jvm.session_count,
            host=socket.gethostname(),
            instance=self._instance,
            restarts=self._supervisor.starts - 1,
        )

    def _converse(self, connection: socket.socket) -> None:
        with connection, suppress(Closed, Malformed):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            hello = Channel.with_deadline(connection, _HELLO_SECONDS).receive(HELLO, _HELLO_BYTES)
            channel = Channel(connection)
            try:
                if not hmac.compare_digest(hello.token.encode(), self._token.encode()):
                    raise PlatformFault("The engine does not accept this token.")
                channel.send(self._greeting())
                request = channel.receive(REQUEST)
                if isinstance(request, Open):
                    with self._admission.enter(alone=request.alone):
                        self._lend(channel, request)
            except PlatformFault as fault:
                channel.send(Stopped(cause="fault", message=str(fault)))
            except (Closed, Malformed):
                raise
            except Exception:
                _log.exception("The engine failed during a run.")
                channel.send(Stopped(cause="fault", message="The engine failed."))

    def _lend(self, channel: Channel, request: Open) -> None:
        spark = self._supervisor.spark()
        try:
            datasets = _gather_datasets(channel, spark, request)
        except JvmLost:
            raise PlatformFault("Spark stopped before the run began.") from None
        room = spark.rooms.take(request.profile)
        lease = Lease(Workspace(spark, room, request, datasets))
        try:
            with self._watchdog.watching(lease, spark, channel.connection):
                reply: Reply = Answer()
                while not isinstance(reply, Stopped):
                    channel.send(reply)
                    reply = lease.answer(channel.receive(REQUEST))
            channel.send(reply)
        except JvmLost as loss:
            channel.send(_after_loss(lease, spark, loss))
        finally:
            with suppress(JvmLost, SparkError):
                spark.rooms.give_back(room)


def _gather_datasets(channel: Channel, spark: Spark, request: Open) -> dict[str, Dataset]:
    digests = {table.digest for case in (request.inputs, *request.other_cases) for table in case}
    datasets = {digest: found for digest in digests if (found := spark.datasets.find(digest))}
    while missing := digests - datasets.keys():
        channel.send(Missing(digests=tuple(missing)))
        store = channel.receive(REQUEST)
        if not isinstance(store, Store):
            raise Malformed
        datasets[store.digest] = spark.datasets.load(store.digest, store.rows)
    return datasets


def _after_loss(lease: Lease, spark: Spark, loss: JvmLost) -> Stopped:
    process = spark.jvm.process
    with suppress(subprocess.TimeoutExpired):
        process.wait(2)
    if lease.stopped and lease.interrupted.is_set():
        return lease.verdict(lease.stopped)
    if process.poll() == OUT_OF_MEMORY_EXIT:
        return lease.verdict(out_of_spark_memory())
    if process.poll() is None:
        raise loss  # it lives, so the call itself was at fault
    if process.poll() == -signal.SIGKILL and not lease.stopped:
        # By an operator, or by us because of another run.
        return Stopped(cause="fault", message="Spark was restarted during the run.")
    return _LOST
