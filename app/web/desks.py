"""Requests about jobs are served a few at a time, so that a class's Submits hold up no page."""

from asyncio import Semaphore
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from anyio.lowlevel import RunVar
from fastapi import Depends, Query, Request

from app.db.database import shared_url
from app.db.tables import now
from app.jobs.dispatcher import JobStatus
from app.jobs.queue import Job
from app.web.services import services_of

_SHARED_DESKS = 4
_free: RunVar[Semaphore] = RunVar("desks")  # one for each event loop

Wait = Annotated[float, Query(ge=0, le=120, description="Seconds to wait for the result")]
Place = Annotated[int | None, Query(description="Also answer once the place is not this one")]


@dataclass(frozen=True, slots=True)
class Visit:
    arrived_at: datetime  # before any wait for a desk, which must not make a Submit late
    _request: Request
    _desk: AsyncExitStack
    _wait: float
    _place: int | None

    async def status_of(self, job: Job) -> JobStatus:
        """Leaves the desk, and waits as long as the request asked."""
        await self._desk.aclose()
        return await services_of(self._request).dispatcher.wait(job, self._wait, self._place)


async def _visit(request: Request, wait: Wait = 0, place: Place = None) -> AsyncIterator[Visit]:
    arrived_at = now()
    if _free.get(None) is None:
        # SQLite has one writer at a time, so a second desk would only take the CPU from pages.
        _free.set(Semaphore(_SHARED_DESKS if shared_url(services_of(request).database) else 1))
    async with AsyncExitStack() as desk:
        await desk.enter_async_context(_free.get())
        yield Visit(arrived_at, request, desk, wait, place)


# A route's first parameter, since the others are worked out in turn, each on a thread.
AtADesk = Annotated[Visit, Depends(_visit)]
