"""A thread that puts what one process knows into the database, off the path of any request."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app.background import repeating
from app.db.database import Database
from app.engine.endpoint import Endpoint
from app.operations import totals
from app.operations.engines import Lookout

_log = logging.getLogger(__name__)

EVERY_SECONDS = 5.0
_NOT_SAVED = "The metrics could not be saved."


@contextmanager
def reporting(database: Database, endpoint: Endpoint) -> Iterator[None]:
    lookout = Lookout(database, endpoint)

    def report(stop: threading.Event) -> None:
        totals.save(database)
        lookout.look(stop)

    try:
        with repeating(report, EVERY_SECONDS, _NOT_SAVED, at_once=True):
            yield
    finally:
        try:
            totals.save(database)
        except Exception:
            _log.exception(_NOT_SAVED)
