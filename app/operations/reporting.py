"""A thread that puts what one process knows into the database, off the path of any request."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app.db.database import Database
from app.engine.endpoint import Endpoint
from app.operations import totals
from app.operations.engines import Lookout

_log = logging.getLogger(__name__)

EVERY_SECONDS = 5.0


@contextmanager
def reporting(database: Database, endpoint: Endpoint) -> Iterator[None]:
    lookout = Lookout(database, endpoint)
    stop = threading.Event()

    def report() -> None:
        try:
            totals.save(database)
            if not stop.is_set():
                lookout.look(stop)
        except Exception as error:
            _log.warning("The metrics could not be saved, and are kept for later: %s", error)

    def repeat() -> None:
        report()
        while not stop.wait(EVERY_SECONDS):
            report()
        report()

    thread = threading.Thread(target=repeat, name="reporting")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
