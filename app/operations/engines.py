"""Which engines answer, and how often Spark has had to start again."""

import threading
import time
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db.database import Database, upsert
from app.db.operations_tables import EngineSighting
from app.db.tables import now
from app.engine.client import connect
from app.engine.endpoint import Endpoint
from app.engine.protocol import Greeting
from app.limits import Cancelled, PlatformFault

ANSWER_SECONDS = 4
LOST_AFTER = timedelta(seconds=20)


@dataclass(frozen=True, slots=True)
class Engines:
    answering: int
    restarts: int


class Lookout:
    def __init__(self, database: Database, endpoint: Endpoint, address: str | None) -> None:
        self._database = database
        self._endpoint = endpoint
        # An engine with no address is our child, and a new parent's is not a restart of it.
        self._address = address or uuid4().hex

    def look(self, stop: threading.Event) -> None:
        """Records the engine if it answers. It does so only while Spark is up."""
        deadline = time.monotonic() + ANSWER_SECONDS

        def tick() -> None:
            if stop.is_set() or time.monotonic() > deadline:
                raise Cancelled

        try:
            with connect(self._endpoint, tick) as client:
                greeting = client.greeting
        except (Cancelled, PlatformFault, OSError):
            return
        assert isinstance(greeting, Greeting)
        with self._database.begin() as session:
            upsert(
                session,
                EngineSighting,
                {"instance": greeting.instance},
                place=f"{greeting.host} {self._address}",
                restarts=greeting.restarts,
                seen_at=now(),
            )


def read(session: Session) -> Engines:
    places = func.count(EngineSighting.place.distinct())
    answering, replaced_jvms, replaced_processes = session.execute(
        select(
            places.filter(EngineSighting.seen_at > now() - LOST_AFTER),
            func.coalesce(func.sum(EngineSighting.restarts), 0),
            func.count() - places,
        )
    ).one()
    return Engines(answering, replaced_jvms + replaced_processes)
