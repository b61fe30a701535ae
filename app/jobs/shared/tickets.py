"""Procrastinate's job manager, for a worker that must neither doze nor leave a learner locked."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import psycopg
from procrastinate.connector import BaseConnector
from procrastinate.exceptions import ConnectorException, UniqueViolation
from procrastinate.jobs import Job, Notification
from procrastinate.manager import JobManager, NotificationCallback

_PAUSE_SECONDS = 0.5


class Tickets(JobManager):
    def __init__(
        self,
        connector: BaseConnector,
        on_register: Callable[[int], None],
        on_heartbeat: Callable[[], None],
    ) -> None:
        super().__init__(connector)
        self._on_register = on_register
        self._on_heartbeat = on_heartbeat
        self._tell_worker: NotificationCallback | None = None
        self._news = False
        self.stopping = False

    async def register_worker(self) -> int:
        worker_id = await super().register_worker()
        await asyncio.to_thread(self._on_register, worker_id)
        self._on_heartbeat()
        return worker_id

    async def update_heartbeat(self, worker_id: int) -> None:
        await super().update_heartbeat(worker_id)
        self._on_heartbeat()

    async def listen_for_jobs(
        self, *, on_notification: NotificationCallback, queues: Iterable[str] | None = None
    ) -> None:
        async def tell_worker(*, channel: str, notification: Notification) -> None:
            self._news = True
            await on_notification(channel=channel, notification=notification)

        self._tell_worker = tell_worker
        await super().listen_for_jobs(on_notification=tell_worker, queues=queues)

    async def wake(self) -> None:
        """Procrastinate wakes its worker for a new job, but not for a lock that has come free."""
        if self._tell_worker:
            await self._tell_worker(channel="", notification={"type": "job_inserted", "job_id": 0})

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        """Procrastinate forgets news that arrives during a fetch, so then we fetch again."""
        while True:
            self._news = False
            try:
                job = await super().fetch_job(queues, worker_id)
            except UniqueViolation:  # another worker has just taken that learner's lock
                continue
            if job or not self._news:
                return job

    async def finish_job_by_id_async(self, *args: Any, **kwargs: Any) -> None:
        finish = super().finish_job_by_id_async
        await self._release(lambda: finish(*args, **kwargs))

    async def retry_job_by_id_async(self, *args: Any, **kwargs: Any) -> None:
        retry = super().retry_job_by_id_async
        await self._release(lambda: retry(*args, **kwargs))

    async def _release(self, change: Callable[[], Awaitable[None]]) -> None:
        """A ticket that stayed with a live worker would hold its learner's lock for ever."""
        while True:
            try:
                await change()
            except ConnectorException as error:
                if isinstance(error.__cause__, psycopg.errors.RaiseException):
                    break  # another worker has dealt with it
                if self.stopping:
                    raise
                await asyncio.sleep(_PAUSE_SECONDS)
            else:
                break
        await self.wake()
