"""What the dispatcher asks of a queue, whether that is in its own process or in PostgreSQL."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol
from uuid import uuid4

from sqlalchemy.orm import Session

from app.jobs.queue import Job, Priority
from app.jobs.tasks import Task
from app.jobs.workshop import Workshop


@dataclass(frozen=True, slots=True)
class Order:
    task: Task
    user_id: int  # whose turn it takes
    priority: Priority = Priority.INTERACTIVE
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True, slots=True)
class Load:
    waiting: int
    running: int
    workers: int  # live processes that take jobs
    slots: int  # jobs that they can run at once


class Queue(Protocol):
    pick_up_seconds: float  # how long an idle worker may take to begin a new job

    def turn(self, session: Session, user_id: int) -> AbstractContextManager[object]:
        """Held from looking for a learner's job to adding it, so that none is added twice."""

    def admit(self, session: Session, user_id: int) -> None:
        """Raises if the queue is full, or the learner has asked for too much."""

    def add(self, session: Session, order: Order, workshop: Workshop) -> Job:
        """Commits the session. The job does not begin before that."""

    def find(self, job_id: str) -> Job | None:
        """The job stays up to date for as long as it is held."""

    def place(self, job: Job) -> int:
        """1 for the head of the queue, 0 for a job that is not waiting. Never blocks."""

    def cancel(self, job: Job) -> None: ...

    def load(self) -> Load: ...

    def drain(self, seconds: float) -> None:
        """Starts no more jobs in this process, and gives its running ones this long to end."""

    def close(self) -> None: ...
