"""A fair queue in front of a fixed number of worker threads."""

import threading
from bisect import bisect_left, insort
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import count
from operator import attrgetter
from typing import Literal

from app.classes.evidence import Evidence
from app.grading.report import Report
from app.limits import Cancelled
from app.xray.models import Xray

State = Literal["queued", "running", "done", "cancelled"]
Result = Report | Xray | Evidence | None


class Priority(IntEnum):
    INTERACTIVE = 0
    BACKGROUND = 1


@dataclass(slots=True, weakref_slot=True, eq=False)
class Job:
    id: str
    user_id: int
    # Is handed the event that cancels it. None if the job is not for this process to do.
    work: Callable[[threading.Event], Result] | None = None
    priority: Priority = Priority.INTERACTIVE
    kind: str = ""  # of its task
    state: State = "queued"
    report: Result = None
    failure: Exception | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    rank: tuple[int, int, int] = (0, 0, 0)  # priority, round, arrival
    place: int = 0  # in the shared queue, when last heard of

    @property
    def finished(self) -> bool:
        return self.state in ("done", "cancelled")


_RANK = attrgetter("rank")


class FairQueue:
    """Learners take turns: each has one job in a round, and only one running at a time."""

    def __init__(self, workers: int, on_change: Callable[[], None]) -> None:
        self._workers = workers
        self._on_change = on_change
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="job")
        self._lock = threading.Lock()
        self._ended = threading.Condition(self._lock)
        self._waiting: list[Job] = []  # by rank
        self._running: dict[int, Job] = {}  # by user id
        self._round = dict.fromkeys(Priority, 0)
        self._arrivals = count()
        self._closed = False

    def add(self, job: Job) -> None:
        with self._lock:
            job.rank = (job.priority, self._round_for(job), next(self._arrivals))
            insort(self._waiting, job, key=_RANK)
            self._start_jobs()
        self._on_change()

    def place(self, job: Job) -> int:
        """1 for the head of the queue, 0 for a job that is not waiting."""
        with self._lock:
            if job.state != "queued":
                return 0
            return bisect_left(self._waiting, job.rank, key=_RANK) + 1

    def unfinished(self) -> list[Job]:
        with self._lock:
            return [*self._running.values(), *self._waiting]

    def cancel(self, job: Job) -> None:
        with self._lock:
            job.cancel.set()
            if job.state == "queued":
                self._waiting.remove(job)
                job.state = "cancelled"
        self._on_change()

    def drain(self, seconds: float) -> None:
        """Start no more jobs, and give the running ones this long to end."""
        with self._lock:
            self._closed = True
            self._ended.wait_for(lambda: not self._running, seconds)

    def close(self) -> None:
        """Interrupt the running jobs and start no more."""
        with self._lock:
            self._closed = True
            for job in self._running.values():
                job.cancel.set()
        self._threads.shutdown()

    def _round_for(self, job: Job) -> int:
        their_rounds = (
            other.rank[1]
            for other in self._waiting
            if (other.user_id, other.priority) == (job.user_id, job.priority)
        )
        # Never the round under way: a stream of newcomers could keep that one from ending.
        return max([self._round[job.priority], *their_rounds]) + 1

    def _start_jobs(self) -> None:
        while not self._closed and len(self._running) < self._workers:
            job = next((job for job in self._waiting if job.user_id not in self._running), None)
            if job is None:
                return
            self._waiting.remove(job)
            self._running[job.user_id] = job
            self._round[job.priority] = max(self._round[job.priority], job.rank[1])
            job.state = "running"
            self._threads.submit(self._work_on, job)

    def _work_on(self, job: Job) -> None:
        state: State = "done"
        assert job.work is not None
        try:
            job.report = job.work(job.cancel)
        except Cancelled:
            state = "cancelled"
        except Exception as failure:  # raised again to whoever asks about the job
            job.failure = failure
        with self._lock:
            del self._running[job.user_id]
            if self._closed and state == "cancelled":
                # We interrupted it, not the learner, so it is still owed.
                state = "queued"
                insort(self._waiting, job, key=_RANK)
            job.state = state
            self._ended.notify_all()
            self._start_jobs()
        self._on_change()
