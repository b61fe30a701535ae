from app.db.tables import Submission
from app.grading.program import Program
from app.grading.report import Report
from app.jobs import submissions
from tests.db.fixtures import new_guest


def test_only_the_first_grade_is_stored(database):
    learner = new_guest(database)
    answer = submissions.Answer("exercise", Program(""), {})
    with database.begin() as session:
        session.add(Submission(id="one", user_id=learner.id, **answer.columns()))
    with database.begin() as session:
        assert submissions.store_grade(session, "one", Report(verdict="failed"), "v1")
        assert not submissions.store_grade(session, "one", Report(verdict="passed"), "v1")
        assert not submissions.store_cancellation(session, "one")
        [attempt] = submissions.attempts(session, learner, "exercise")
    assert (attempt.state, attempt.verdict) == ("done", "failed")
