"""What a learner has been set, with their own dates and scores."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes import roster
from app.classes.terms import Terms, terms_for
from app.db.class_tables import Adjustment, Assignment, Classroom, Enrolment
from app.db.grade_tables import Score
from app.db.tables import User


@dataclass(frozen=True, slots=True)
class Due:
    classroom: Classroom
    terms: Terms
    score: Score | None


def agenda(session: Session, user: User, class_id: int | None = None) -> list[Due]:
    """The soonest first."""
    seats = select(Classroom, Assignment, Enrolment, Adjustment, Score).select_from(Enrolment)
    query = (
        seats.join(Classroom, Classroom.id == Enrolment.class_id)
        .join(Assignment, Assignment.class_id == Classroom.id)
        .where(Enrolment.user_id == user.id, roster.is_learner(), Assignment.published)
    )
    for table in (Adjustment, Score):
        theirs = (table.assignment_id == Assignment.id) & (table.enrolment_id == Enrolment.id)
        query = query.outerjoin(table, theirs)
    if class_id is not None:
        query = query.where(Classroom.id == class_id)
    found = [
        Due(classroom, terms_for(assignment, classroom.zone, seat, adjustment), score)
        for classroom, assignment, seat, adjustment, score in session.execute(query).unique()
    ]
    return sorted(found, key=lambda each: each.terms.due_at)
