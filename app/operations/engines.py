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
from app.engine.endpoint import Endpoint, RemoteEngine
from app.engine.protocol import Greeting
from app.limits import Cancelled, PlatformFault

ANSWER_SECONDS = 2
LOST_AFTER = timedelta(seconds=20)


@dataclass(frozen=True, slots=True)
class Engines:
    answering: int
    restarts: int


class Lookout:
    def __init__(self, database: Database, endpoint: Endpoint) -> None:
        self._database = database
        self._endpoint = endpoint
        self._parent = uuid4().hex

    def look(self, stop: threading.Event) -> None:
        """Records each engine that answers, which it does only while Spark is up."""
        if isinstance(self._endpoint, RemoteEngine):
            for address, engine in self._endpoint.each().items():
                # A container that starts again keeps its name and port, but maybe not its address.
                self._look_at(engine, address.rpartition(":")[2], stop)
        else:
            # The child of another process is no restart of this one's.
            self._look_at(self._endpoint, self._parent, stop)

    def _look_at(self, engine: Endpoint, spot: str, stop: threading.Event) -> None:
        deadline = time.monotonic() + ANSWER_SECONDS

        def tick() -> None:
            if stop.is_set() or time.monotonic() > deadline:
                raise Cancelled

        try:
            with connect(engine, tick) as client:
                greeting = client.greeting
        except (Cancelled, PlatformFault, OSError):
            return
        assert isinstance(greeting, Greeting)
        with self._database.begin() as session:
            upsert(
                session,
                EngineSighting,
                {"instance": greeting.instance},
                place=f"{greeting.host} {spot}",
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
