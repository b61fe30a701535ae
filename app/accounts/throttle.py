"""Limits on guessing. The counts are in the database, so that every process shares them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import delete, update

from app.accounts.refusals import Throttled
from app.accounts.sign_ins import digest
from app.db.account_tables import Throttle
from app.db.database import Database, insert_into
from app.db.tables import now

WINDOW_MINUTES = 15


@contextmanager
def guessing(database: Database, allowed: Mapping[str, int]) -> Iterator[None]:
    """Counts a try against each key, unless the block succeeds.

    The try is counted first and given back after, or guesses made at once would all get in.
    """
    limits = {digest(key): most for key, most in sorted(allowed.items())}
    with database.begin() as session:
        session.execute(delete(Throttle).where(Throttle.ends_at < now()))
        for key, most in limits.items():
            first = insert_into(session, Throttle).values(
                key=key, tries=1, ends_at=now() + timedelta(minutes=WINDOW_MINUTES)
            )
            count = first.on_conflict_do_update(
                index_elements=["key"], set_={"tries": Throttle.tries + 1}
            )
            if session.execute(count.returning(Throttle.tries)).scalar_one() > most:
                raise Throttled(f"Too many wrong tries. Wait {WINDOW_MINUTES} minutes.")
    yield
    with database.begin() as session:
        for key in limits:
            session.execute(update(Throttle).filter_by(key=key).values(tries=Throttle.tries - 1))
