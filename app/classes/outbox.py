"""Queues scores for a learning platform, in the transaction that changed them."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from app.db.database import insert_into
from app.db.lms_tables import Delivery, LineItem
from app.db.tables import now


def queue_scores(
    session: Session, assignment_id: int, seat_ids: Collection[int], *, overwrite: bool = False
) -> None:
    if not seat_ids or session.get(LineItem, assignment_id) is None:
        return
    moment = now()
    afresh = {"state": "waiting", "message": "", "tries": 0, "overwrite": overwrite}
    values = afresh | {"queued_at": moment, "due_at": moment}
    statement = insert_into(session, Delivery).on_conflict_do_update(
        index_elements=["assignment_id", "enrolment_id"],
        set_=values | {"version": Delivery.version + 1},
    )
    rows = [{"assignment_id": assignment_id, "enrolment_id": each, **values} for each in seat_ids]
    session.connection().execute(statement, rows)
