"""A class's seats, with what the platform calls their people."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from app.classes import claims, scores
from app.db.class_tables import Classroom, Enrolment
from app.db.database import lock
from app.db.lms_tables import SeatAlias
from app.lms.files.roster import Person


@dataclass(frozen=True, slots=True)
class Seat:
    row: Enrolment
    alias: SeatAlias | None
    unconfirmed: bool = False

    @property
    def person(self) -> Person:
        row, username = self.row, self.alias.username if self.alias else None
        return Person(row.name, row.email, row.student_id, username, row.section)

    @property
    def subject(self) -> str | None:
        return self.alias.subject if self.alias else None


def seats_of(session: Session, class_id: int, *where: ColumnElement[bool]) -> list[Seat]:
    seats = select(Enrolment, SeatAlias, claims.is_unconfirmed()).outerjoin_from(
        Enrolment, SeatAlias
    )
    in_class = seats.where(Enrolment.class_id == class_id, *where).order_by(Enrolment.id)
    return [Seat(*row) for row in session.execute(in_class)]


def lock_roster(session: Session, class_id: int) -> None:
    """Two imports at once would each add the same people."""
    scores.lock_seats(session, class_id)  # first, as everywhere, or two could deadlock
    lock(session, Classroom.id, Classroom.id == class_id)


def save_aliases(session: Session, column: str, values: list[tuple[Seat, str]]) -> None:
    session.flush()  # new seats get their ids
    for seat, value in values:
        alias = seat.alias or SeatAlias(enrolment_id=seat.row.id)
        setattr(alias, column, value)
        session.add(alias)
    session.flush()
