"""Takes jobs from the shared queue until it is stopped, and outlasts restarts of the database."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

import psycopg
from procrastinate import App, JobContext, PsycopgConnector, RetryStrategy
from procrastinate.exceptions import JobAborted
from procrastinate.job_context import AbortReason
from procrastinate.jobs import Status
from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from app.db.database import StorageError
from app.jobs.orders import Order
from app.jobs.queue import Priority
from app.jobs.shared import records
from app.jobs.shared.outcome import Outcome
from app.jobs.shared.tickets import Tickets
from app.jobs.tasks import TASK, Regrade
from app.jobs.workshop import Workshop
from app.limits import Cancelled
from app.settings import Settings

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# Scores have a lane of their own, so that a slow learning platform never holds up a learner.
_SCORES = "scores"
_SCORES_DUE = "* * * * * */5"  # the sixth field is seconds
_PAUSE_SECONDS = 1
_MOST_TRIES = 10


class Worker:
    def __init__(
        self,
        settings: Settings,
        url: URL,
        workshop: Callable[[bool], Workshop],
        deliver_scores: Callable[[Callable[[], bool]], object],
        on_heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        """`workshop` is asked before each job, and told whether that is a trial of the draft."""
        self._slots = settings.workers
        self._timeout = settings.worker_timeout_seconds
        self._grace = settings.shutdown_seconds
        self._workshop = workshop
        self._engine = records.open_engine(url)
        self._threads = ThreadPoolExecutor(self._slots, thread_name_prefix="job")
        self._connector = PsycopgConnector(
            conninfo=records.libpq_address(self._engine.url),
            configure=_commit_each_statement,
            min_size=2,
            max_size=4,
            timeout=5,
            reconnect_timeout=5,  # or its pauses grow to minutes while the database is away
        )
        self._tickets = Tickets(self._connector, self._register, on_heartbeat)
        self._learners, self._scores = (
            App(connector=self._connector),
            App(connector=self._connector),
        )
        self._learners.job_manager = self._tickets
        again = RetryStrategy(wait=_PAUSE_SECONDS)

        @self._learners.task(name=records.TASK_NAME, pass_context=True, retry=again)
        async def perform(context: JobContext, job_id: str) -> None:
            await self._work_on(context, job_id)

        @self._scores.periodic(cron=_SCORES_DUE)
        @self._scores.task(name="deliver", queue=_SCORES, queueing_lock=_SCORES)
        def deliver(timestamp: int) -> None:
            deliver_scores(lambda: self._tickets.stopping)

    async def run(self, stop: asyncio.Event) -> None:
        """Once stopped, it gives running jobs a short while, and then hands them back."""
        async with self._learners.open_async():
            duties = [
                asyncio.create_task(self._keep_up(duty))
                for duty in (
                    lambda: self._take_jobs(self._learners, records.QUEUE, self._slots),
                    lambda: self._take_jobs(self._scores, _SCORES, 1),
                    self._tidy,
                )
            ]
            await stop.wait()
            self._tickets.stopping = True
            for duty in duties:
                duty.cancel()
            await asyncio.gather(*duties, return_exceptions=True)
        self._threads.shutdown()
        self._engine.dispose()

    async def _keep_up(self, duty: Callable[[], Awaitable[None]]) -> None:
        """Procrastinate's worker ends when it loses the database."""
        while not self._tickets.stopping:
            try:
                await duty()
            except Exception as error:
                log.warning("The queue cannot be reached: %s", error.__cause__ or error)
            if not self._tickets.stopping:
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _take_jobs(self, app: App, queue: str, slots: int) -> None:
        await app.run_worker_async(
            queues=[queue],
            concurrency=slots,
            delete_jobs="always",
            install_signal_handlers=False,
            fetch_job_polling_interval=2,  # only for a job that is tried again
            update_heartbeat_interval=self._timeout / 10,
            stalled_worker_timeout=self._timeout,
            shutdown_graceful_timeout=self._grace,
        )

    async def _tidy(self) -> None:
        """Takes jobs from workers that have gone silent, and deletes what has long ended."""
        tickets = self._tickets
        while True:
            # First, so that the others have been heard from again after the database was away.
            await asyncio.sleep(self._timeout / 4)
            for ticket in await tickets.get_stalled_jobs(seconds_since_heartbeat=self._timeout):
                if ticket.queue == _SCORES:
                    await tickets.finish_job(ticket, Status.ABORTED, delete_job=True)
                    continue
                job_id = str(ticket.task_kwargs["job_id"])
                log.warning("Job %s lost its worker, and is queued again.", job_id)
                await asyncio.to_thread(self._ask, records.put_back, job_id)
                await tickets.retry_job(ticket)
            await tickets.prune_stalled_workers(self._timeout)
            await tickets.delete_old_jobs(0, include_failed=True, include_cancelled=True)
            await asyncio.to_thread(self._ask, records.prune)

    async def _work_on(self, context: JobContext, job_id: str) -> None:
        """An exception makes Procrastinate try the job again."""
        if context.job.attempts >= _MOST_TRIES:
            # It may be what kills its workers. A submission stays queued until it is asked for.
            log.error("Job %s was interrupted %d times, and is given up.", job_id, _MOST_TRIES)
            failed = Outcome(failed=True).model_dump_json()
            await asyncio.to_thread(self._ask, records.end, job_id, "done", failed)
            return
        cancel = threading.Event()
        work = asyncio.wrap_future(self._threads.submit(self._perform, job_id, cancel))
        try:
            await asyncio.shield(work)
        except asyncio.CancelledError:
            cancel.set()
            await work
            if context.abort_reason() == AbortReason.USER_REQUEST:
                raise JobAborted from None
            with suppress(DBAPIError):
                await asyncio.to_thread(self._ask, records.put_back, job_id)
            raise

    def _perform(self, job_id: str, cancel: threading.Event) -> None:
        job = self._ask(records.begin, job_id)
        if job is None:
            return
        try:
            task = TASK.validate_json(job.task)
            outcome = Outcome.of(self._workshop(job.on_draft).perform(task, cancel))
            if outcome.result and isinstance(task, Regrade):
                self._queue_next(Order(task, job.user_id, Priority(job.priority)))
                outcome = Outcome()
        except Cancelled:
            # If we were interrupted, the job is either still owed or marked as cancelled already.
            if not cancel.is_set():
                self._ask(records.end, job_id, "cancelled", None)
            return
        except OperationalError:
            raise
        except StorageError as error:
            outcome = Outcome(storage_error=str(error))
        except Exception:
            log.exception("Job %s failed.", job_id)
            outcome = Outcome(failed=True)
        self._ask(records.end, job_id, "done", outcome.model_dump_json())

    def _queue_next(self, order: Order) -> None:
        with self._engine.connect() as connection:
            connection.execution_options(isolation_level="READ COMMITTED")
            records.add(connection, order, on_draft=False)
            connection.commit()

    def _register(self, worker_id: int) -> None:
        self._ask(records.add_worker, worker_id, self._slots)

    def _ask(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._engine.connect() as connection:
            return query(connection, *args, **kwargs)


async def _commit_each_statement(connection: psycopg.AsyncConnection[Any]) -> None:
    """It saves two round trips for each."""
    await connection.set_autocommit(True)
