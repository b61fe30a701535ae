"""Verdicts and timings. A process counts in memory, and adds its counts to the database later."""

import logging
import threading
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from weakref import WeakKeyDictionary

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.database import Database, insert_into
from app.db.operations_tables import Total

_log = logging.getLogger(__name__)

BOUNDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, inf)  # seconds

_Amounts = dict[tuple[str, str], float]
_unsaved: WeakKeyDictionary[Database, _Amounts] = WeakKeyDictionary()
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Durations:
    at_most: dict[float, int]  # for each of BOUNDS, how many took no longer
    seconds: float

    @property
    def count(self) -> int:
        return self.at_most[inf]

    def bound_for(self, share: float) -> float:
        """The least of BOUNDS that this share of them stayed within."""
        return next(bound for bound, n in self.at_most.items() if n >= share * self.count)


@dataclass(frozen=True, slots=True)
class Totals:
    verdicts: dict[str, int]
    wait: Durations
    grading: Durations


def count_grade(
    database: Database, submission_id: str, verdict: str, *, wait: float, grading: float
) -> None:
    """Call it once the grade is stored. It does not touch the database."""
    wait = max(wait, 0.0)  # two machines' clocks may differ
    amounts: _Amounts = {("verdicts", verdict): 1}
    for name, seconds in (("wait", wait), ("grading", grading)):
        amounts[name, str(next(bound for bound in BOUNDS if seconds <= bound))] = 1
        amounts[name, "seconds"] = seconds
    _keep(database, amounts)
    timings = {"wait_ms": round(wait * 1000), "grading_ms": round(grading * 1000)}
    _log.info("Graded.", extra={"submission": submission_id, "verdict": verdict, **timings})


def save(database: Database) -> None:
    with _lock:
        amounts = _unsaved.pop(database, None)
    if not amounts:
        return
    try:
        with database.begin() as session:
            # In one order, so that two processes cannot each wait for a row of the other's.
            for (name, label), amount in sorted(amounts.items()):
                first = insert_into(session, Total).values(name=name, label=label, amount=amount)
                more = {"amount": Total.amount + amount}
                session.execute(
                    first.on_conflict_do_update(index_elements=["name", "label"], set_=more)
                )
    except Exception:
        _keep(database, amounts)
        raise


def read(session: Session) -> Totals:
    saved = defaultdict[str, dict[str, float]](dict)
    for total in session.scalars(select(Total)):
        saved[total.name][total.label] = total.amount
    verdicts = {verdict: int(count) for verdict, count in saved["verdicts"].items()}
    return Totals(verdicts, _durations(saved["wait"]), _durations(saved["grading"]))


def _durations(amounts: dict[str, float]) -> Durations:
    counts = accumulate(int(amounts.get(str(bound), 0)) for bound in BOUNDS)
    return Durations(dict(zip(BOUNDS, counts, strict=True)), amounts.get("seconds", 0.0))


def _keep(database: Database, amounts: _Amounts) -> None:
    with _lock:
        unsaved = _unsaved.setdefault(database, {})
        for key, amount in amounts.items():
            unsaved[key] = unsaved.get(key, 0) + amount
