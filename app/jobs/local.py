"""The queue of a single `serve`, whose own threads do the work."""

import threading
from collections import OrderedDict
from functools import partial

from sqlalchemy.orm import Session

from app.jobs import admission
from app.jobs.changes import Changes
from app.jobs.orders import Load, Order
from app.jobs.queue import FairQueue, Job, Result
from app.jobs.tasks import RUN_KINDS, Regrade
from app.jobs.workshop import Workshop
from app.settings import Settings

# Runs are not stored. A finished one is remembered long enough for its page to fetch it.
REMEMBERED_RUNS = 200


class LocalQueue:
    pick_up_seconds = 0.0

    def __init__(self, settings: Settings, changes: Changes) -> None:
        self._slots = settings.workers
        self._queue = FairQueue(settings.workers, changes.announce)
        self._rate = admission.RateLimit(settings.runs_per_minute)
        self._runs: OrderedDict[str, Job] = OrderedDict()
        self._lock = threading.Lock()

    def turn(self, session: Session, user_id: int) -> threading.Lock:
        return self._lock

    def admit(self, session: Session, user_id: int) -> None:
        unfinished = self._queue.unfinished()
        admission.check_room(len(unfinished), sum(job.user_id == user_id for job in unfinished))
        self._rate.count(user_id)

    def add(self, session: Session, order: Order, workshop: Workshop) -> Job:
        session.commit()
        return self._add(order, workshop)

    def find(self, job_id: str) -> Job | None:
        unfinished = (job for job in self._queue.unfinished() if job.id == job_id)
        return self._runs.get(job_id) or next(unfinished, None)

    def place(self, job: Job) -> int:
        return self._queue.place(job)

    def cancel(self, job: Job) -> None:
        self._queue.cancel(job)

    def load(self) -> Load:
        states = [job.state for job in self._queue.unfinished()]
        return Load(states.count("queued"), states.count("running"), 1, self._slots)

    def drain(self, seconds: float) -> None:
        self._queue.drain(seconds)

    def close(self) -> None:
        self._queue.close()

    def _add(self, order: Order, workshop: Workshop) -> Job:
        work = partial(self._work, order, workshop)
        job = Job(order.id, order.user_id, work, order.priority, kind=order.task.kind)
        if job.kind in RUN_KINDS:
            for old in list(self._runs.values())[:-REMEMBERED_RUNS]:
                if old.finished:
                    del self._runs[old.id]
            self._runs[job.id] = job
        self._queue.add(job)
        return job

    def _work(self, order: Order, workshop: Workshop, cancel: threading.Event) -> Result:
        result = workshop.perform(order.task, cancel)
        if result and isinstance(order.task, Regrade):
            self._add(Order(order.task, order.user_id, order.priority), workshop)
        return result
