"""A web process's side of the shared queue. It adds jobs, and hears when they change."""

import logging
import threading
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from weakref import WeakValueDictionary

import psycopg
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from app.jobs import admission
from app.jobs.changes import Changes
from app.jobs.orders import Load, Order
from app.jobs.queue import Job
from app.jobs.shared import records
from app.jobs.shared.outcome import Outcome
from app.jobs.workshop import Workshop
from app.limits import Cancelled
from app.settings import Settings

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.5


class SharedQueue:
    pick_up_seconds = 0.1

    def __init__(self, settings: Settings, url: URL, changes: Changes) -> None:
        self._settings = settings
        self._engine = records.open_engine(url)
        self._changes = changes
        # Only the jobs that some request still holds are kept up to date.
        self._watched: WeakValueDictionary[str, Job] = WeakValueDictionary()
        # Held from reading a job to noting what was read, so that old news never replaces new.
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self.ready = False
        threading.Thread(target=self._keep_listening, name="job-news", daemon=True).start()

    def turn(self, session: Session, user_id: int) -> AbstractContextManager[None]:
        records.lock_learner(session.connection(), user_id)  # until the transaction ends
        return nullcontext()

    def admit(self, session: Session, user_id: int) -> None:
        unfinished, theirs, recent = records.census(session.connection(), user_id)
        admission.check_room(unfinished, theirs)
        if recent >= self._settings.runs_per_minute:
            raise admission.too_often(self._settings.runs_per_minute)

    def add(self, session: Session, order: Order, workshop: Workshop) -> Job:
        records.add(session.connection(), order, on_draft=workshop.on_draft)
        session.commit()
        job = self.find(order.id)
        assert job is not None
        return job

    def find(self, job_id: str) -> Job | None:
        with self._lock:
            return next(iter(self._read([job_id])), None)

    def place(self, job: Job) -> int:
        return job.place

    def cancel(self, job: Job) -> None:
        with self._engine.connect() as connection:
            records.cancel(connection, job.id)

    def load(self) -> Load:
        with self._engine.connect() as connection:
            return records.load(connection, self._settings.worker_timeout_seconds)

    def wait_ready(self) -> None:
        """For the first worker. A worker takes no jobs until its Spark has answered."""
        while not self._closed.is_set():
            with suppress(DBAPIError):
                if self.load().workers:
                    self.ready = True
                    return
            self._closed.wait(_PAUSE_SECONDS)
        raise Cancelled

    def drain(self, seconds: float) -> None:
        """The jobs run in the workers, which go on."""

    def close(self) -> None:
        self._closed.set()
        self._engine.dispose()

    def _read(self, job_ids: Collection[str]) -> list[Job]:
        with self._engine.connect() as connection:
            rows = records.read(connection, job_ids)
        jobs = []
        for row in rows:
            job = self._watched.get(row.id)
            if job is None or job.finished:
                job = self._watched[row.id] = Job(row.id, row.user_id, kind=row.kind)
            if row.outcome:
                outcome = Outcome.model_validate_json(row.outcome)
                job.report, job.failure = outcome.result, outcome.failure
            job.state = row.state  # after the report and before the place: readers take no lock
            job.place = row.place
            jobs.append(job)
        return jobs

    def _catch_up(self) -> None:
        with self._lock:
            if waited_for := [job.id for job in self._watched.values() if not job.finished]:
                self._read(waited_for)
        self._changes.announce()

    def _keep_listening(self) -> None:
        complained = False
        while not self._closed.is_set():
            try:
                self._listen()
            except Exception as error:
                if not (complained or self._closed.is_set()):
                    log.warning("News of jobs is interrupted, and will be caught up: %s", error)
                complained = isinstance(error, psycopg.OperationalError)
                self._closed.wait(_PAUSE_SECONDS)

    def _listen(self) -> None:
        with psycopg.connect(records.libpq_address(self._engine.url), autocommit=True) as listener:
            listener.execute(f"LISTEN {records.CHANNEL}")
            self._catch_up()
            while not self._closed.is_set():
                # All that has arrived meanwhile comes at once, and costs one query.
                if list(listener.notifies(timeout=_PAUSE_SECONDS, stop_after=1)):
                    self._catch_up()
