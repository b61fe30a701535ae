"""Lets runs share Spark, or lets one have it alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Admission:
    """First come, first served, so that neither kind of run starves the other."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets = 0
        self._next = 0
        self._inside = 0
        self._reserved = False

    def wait_until_empty(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: not self._inside and self._next == self._tickets, seconds
            )

    @contextmanager
    def enter(self, *, alone: bool) -> Iterator[None]:
        with self._changed:
            ticket, self._tickets = self._tickets, self._tickets + 1
            self._changed.wait_for(
                lambda: ticket == self._next and not self._reserved and not (alone and self._inside)
            )
            self._next += 1
            self._inside += 1
            self._reserved = alone
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._reserved = False
                self._changed.notify_all()
