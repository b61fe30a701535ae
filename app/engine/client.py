"""A worker's side of a lease on the engine."""

import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from app.connect.messages import Answer
from app.engine.endpoint import Endpoint
from app.engine.protocol import REPLY, Hello, Missing, Open, Reply, Stopped, Store
from app.limits import LimitExceeded, PlatformFault
from app.wire import Channel, Closed, Malformed, Message


class Inconclusive(Exception):
    """The run was cut short, perhaps through no fault of its own."""

    def __init__(self, limit: LimitExceeded) -> None:
        super().__init__(str(limit))
        self.limit = limit  # the verdict, if it happens again when the run is alone


class EngineClient:
    greeting: Reply

    def __init__(self, connection: socket.socket, tick: Callable[[], None]) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self.tick = tick
        self._channel = Channel(connection, lambda: self.tick())

    def ask(self, request: Message) -> Reply:
        try:
            self._channel.send(request)
            reply = self._channel.receive(REPLY)
        except (Closed, Malformed) as error:
            raise PlatformFault("The connection to Spark was lost.") from error
        if not isinstance(reply, Stopped):
            return reply
        if reply.cause == "fault":
            raise PlatformFault(reply.message)
        limit = LimitExceeded(reply.limit, reply.message)
        if reply.cause == "limit":
            raise limit
        raise Inconclusive(limit)

    def open(self, request: Open, streams: Mapping[str, bytes]) -> None:
        """`streams` holds the rows of each input, by digest."""
        reply = self.ask(request)
        while isinstance(reply, Missing):
            digest = reply.digests[0]
            reply = self.ask(Store(digest=digest, rows=streams[digest]))
        assert isinstance(reply, Answer)


@contextmanager
def connect(endpoint: Endpoint, tick: Callable[[], None]) -> Iterator[EngineClient]:
    """Waits until Spark is up."""
    connection, token = endpoint.connect(tick)
    with connection:
        client = EngineClient(connection, tick)
        client.greeting = client.ask(Hello(token=token))
        yield client
