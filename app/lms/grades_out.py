"""A class's assignments and scores, as a gradebook file needs them."""

from collections import defaultdict
from decimal import Decimal

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.classes import claims, members
from app.classes.members import Member
from app.classes.roster import is_learner
from app.db.class_tables import Assignment
from app.db.grade_tables import Score
from app.lms.files import grade_file
from app.lms.files.grade_file import Scored, Work
from app.lms.seats import seats_of


def works_of(session: Session, member: Member) -> list[Work]:
    assignments = members.assignments(session, member)
    return [Work(each.id, each.title, Decimal(str(each.points))) for each in assignments]


def scores_of(session: Session, class_id: int) -> list[Scored]:
    scores: dict[int, dict[int, grade_file.Score]] = defaultdict(dict)
    columns = select(Score.enrolment_id, Score.assignment_id, Score.points, Score.excused)
    for seat_id, assignment_id, points, excused in session.execute(
        columns.join(Assignment).where(Assignment.class_id == class_id)
    ):
        if excused or points is not None:
            scores[seat_id][assignment_id] = "excused" if excused else Decimal(str(points))
    # Or someone who typed a classmate's address would have their marks put in that row.
    seats = seats_of(session, class_id, is_learner(), ~claims.is_unconfirmed())
    return [Scored(seat.person, scores[seat.row.id]) for seat in seats]
