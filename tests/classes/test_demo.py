from dataclasses import replace

from sqlalchemy import func, select

from app.classes import classrooms
from app.db.class_tables import Enrolment
from app.db.grade_tables import Score
from app.db.tables import Submission, User
from app.demo import fill_sample_class
from tests.classes.term import EXERCISE
from tests.db.fixtures import only_sqlite


@only_sqlite
def test_the_sample_class_is_marked_really_graded_and_leaves_nothing(database, course, grader):
    small = replace(course, lessons=(), exercises={EXERCISE: course.exercises[EXERCISE]})
    classroom = fill_sample_class(database, small, grader, 3, lambda _: None)
    with database.begin() as session:
        assert all(name.startswith("Sample ") for name in session.scalars(select(Enrolment.name)))
        reports = session.scalars(select(Submission.report_json)).all()
        assert len(reports) == 8
        assert sum('"output_ok":true' in report for report in reports) == 2
        assert session.scalar(select(func.max(Score.points))) >= 7
        classrooms.remove(session, classroom)
        assert session.scalar(select(func.count(User.id))) == 0
