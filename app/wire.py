"""Length-prefixed JSON messages over a socket. The peer is never trusted."""

import socket
import struct
import time
from collections.abc import Callable
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

T = TypeVar("T")
TICK_SECONDS = 0.05
_LENGTH = struct.Struct("!I")


class Message(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )


class Closed(Exception):
    """The peer has gone."""


class Malformed(Exception):
    """The peer sent something that is not a message."""


class Oversized(Malformed):
    """The peer announced more bytes than we accept."""


class Channel:
    """`tick` is called often while we wait, and may raise: a stalling peer cannot hold us."""

    def __init__(self, connection: socket.socket, tick: Callable[[], None] | None = None) -> None:
        self.connection = connection
        self._tick = tick
        connection.settimeout(TICK_SECONDS if tick else None)

    @classmethod
    def with_deadline(cls, connection: socket.socket, seconds: float) -> Self:
        deadline = time.monotonic() + seconds

        def tick() -> None:
            if time.monotonic() > deadline:
                raise Closed

        return cls(connection, tick)

    def send(self, message: Message) -> None:
        body = message.__pydantic_serializer__.to_json(message)
        self._move(self.connection.send, _LENGTH.pack(len(body)) + body)

    def receive(self, shape: TypeAdapter[T], max_bytes: int = 2**32) -> T:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > max_bytes:
            raise Oversized
        try:
            return shape.validate_json(self._read(length))
        except ValidationError as error:
            raise Malformed from error

    def _read(self, count: int) -> bytearray:
        data = bytearray(count)
        self._move(self.connection.recv_into, data)
        return data

    def _move(self, transfer: Callable[[memoryview], int], data: bytes | bytearray) -> None:
        remaining = memoryview(data)
        while remaining:
            if self._tick:
                self._tick()
            try:
                count = transfer(remaining)
            except TimeoutError:
                continue
            except OSError as error:
                raise Closed from error
            if not count:
                raise Closed
            remaining = remaining[count:]
