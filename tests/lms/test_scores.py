"""Scores on their way to the platform."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta

import httpx
import pytest
from sqlalchemy import select, update

from app.classes import adjustments, regrades
from app.classes.members import find_member
from app.content.checks import grade_check
from app.db.class_tables import Assignment
from app.db.grade_tables import Attempt
from app.db.lms_tables import Delivery
from app.db.tables import User, now
from app.lms import calls
from app.lms.lti import services
from app.lms.lti.delivery import deliver_due
from tests.lms.campus import CANVAS, Visit
from tests.lms.school import TEACHER, School

SAM = (1, "sam")


@dataclass
class Term:
    school: School
    teacher: httpx.Client
    learner: httpx.Client
    assignment: Assignment

    def answer(self, *, right=True):
        check = self.school.check.task
        sets = ([n for n in range(5) if bits >> n & 1] for bits in range(1, 32))
        chosen = next(x for x in sets if grade_check(check, x) == right)
        url = f"/api/classes/1/items/{self.assignment.items[0].id}/answers"
        assert self.learner.post(url, json={"chosen": chosen}).status_code == 200

    def adjust(self, **values):
        seat = self.school.seats()["Sam Sample"]
        with self.school.database.begin() as session:
            known = adjustments.find(session, self.assignment.id, seat.id)
            revision = known.revision if known else 0
            adjustments.adjust(
                session, self.staff(session), self.assignment, seat, values, revision
            )

    def staff(self, session):
        return find_member(session, session.get(User, 1), 1)

    def deliver(self):
        deliver_due(self.school.database)
        with self.school.database() as session:
            return session.scalar(select(Delivery))

    def skip_the_wait(self):
        with self.school.database.begin() as session:
            session.execute(update(Delivery).values(due_at=now()))

    @property
    def sent(self):
        return self.school.campus.scores[SAM]


@pytest.fixture
def start_term(school):
    def start(product="moodle", line_item=1, **rules):
        school.campus.product = product
        teacher, _ = school.launch(TEACHER)
        assignment = school.assign(**rules)
        link = Visit(custom={"assignment": assignment.id}, line_item=line_item)
        return Term(school, teacher, school.launch(link)[0], assignment)

    return start


def test_a_score_goes_with_its_time_and_again_after_a_regrade_or_an_override(school, start_term):
    term = start_term()
    term.answer()
    assert term.deliver().state == "sent"
    with school.database.begin() as session:
        attempt = session.scalar(select(Attempt))
        attempt.marks = 0.5  # as a faulty check had marked it
        term.assignment = session.get(Assignment, term.assignment.id)
    term.adjust()
    term.deliver()
    with school.database.begin() as session:
        staff, task = term.staff(session), school.check.task
        regrade = regrades.start(session, staff, term.assignment.items[0], task)
        regrades.apply(session, staff, regrade, term.assignment, task)
    term.deliver()
    term.adjust(override=7.5)
    term.deliver()
    term.adjust(override=None, excused=True)
    term.deliver()
    assert [x.get("scoreGiven") for x in term.sent] == [10, 5, 10, 7.5, None]
    assert [x[CANVAS]["new_submission"] for x in term.sent] == [True, *[False] * 4]
    for score in term.sent[:4]:
        submitted = datetime.fromisoformat(score["submission"]["submittedAt"])
        assert abs(submitted - attempt.accepted_at) < timedelta(milliseconds=1)
    assert deliver_due(school.database) == 0


def test_only_one_system_takes_off_for_lateness(start_term):
    term = start_term(days_left=-0.5, late_percent=20)
    term.answer()
    term.deliver()
    term.teacher.post("/classes/1/platform/penalties", data={"by_platform": "true"})
    term.deliver()
    assert [x["scoreGiven"] for x in term.sent] == [8, 10]


def test_a_grade_typed_into_canvas_stays_but_our_own_is_replaced(school, start_term):
    term, grades = start_term("canvas"), school.campus.grades
    term.answer(right=False)
    term.deliver()
    term.answer()
    term.deliver()
    assert grades[SAM] == 10
    assert [x[CANVAS]["prioritize_non_tool_grade"] for x in term.sent] == [True, False]
    grades[SAM] = 6
    for change in ({"override": 6}, {"override": 9}, {"override": None, "excused": True}):
        term.adjust(**change)
        assert (term.deliver().state, grades[SAM]) == ("kept", 6)
    term.adjust(excused=False)
    seat_id = school.seats()["Sam Sample"].id
    term.teacher.post(f"/classes/1/platform/assignments/1/overwrite/{seat_id}")
    assert (term.deliver().state, grades[SAM]) == ("sent", 10)


def test_failures_are_retried_or_shown(school, start_term, monkeypatch):
    term, page = start_term(), "/classes/1/platform/assignments/1"
    term.answer()
    school.campus.before_service = lambda: ("Slow down", 429, {"Retry-After": "900"})
    first = term.deliver()
    assert (first.state, first.due_at > now() + timedelta(seconds=800)) == ("waiting", True)
    assert term.deliver().tries == 1
    released = threading.Event()
    school.campus.before_service = lambda: released.wait(5) and ("", 500)
    with monkeypatch.context() as patch:
        patch.setattr(calls, "TIMEOUT_SECONDS", 0.1)
        term.skip_the_wait()
        second = term.deliver()
    released.set()
    assert (second.tries, second.stamp) == (2, first.stamp)
    assert "did not answer in 0.1 seconds" in term.teacher.get(page).text
    school.campus.before_service = lambda: ("This assignment is still unpublished", 422)
    term.skip_the_wait()
    assert term.deliver().state == "refused"
    assert "still unpublished" in term.teacher.get(page).text
    answers, tokens = iter([("", 401)]), dict(services._tokens)
    school.campus.before_service = lambda: next(answers, None)
    term.teacher.post(f"{page}/again")
    assert term.deliver().state == "sent"
    assert services._tokens != tokens


def test_a_score_that_changes_on_its_way_is_followed_and_never_overtaken(school, start_term):
    term = start_term()
    term.answer()

    def meanwhile():
        school.campus.before_service = lambda: None
        term.adjust(override=3)
        others.append(deliver_due(school.database))

    others, school.campus.before_service = [], meanwhile
    assert term.deliver().state == "sent"
    assert (others, [x["scoreGiven"] for x in term.sent]) == ([0], [10, 3])


def test_of_many_senders_one_sends_and_a_dead_one_is_taken_over(school, start_term):
    term = start_term()
    term.answer()
    for minutes, expected in ((1, 0), (-1, 1)):
        with school.database.begin() as session:
            session.execute(
                update(Delivery).values(claimed_until=now() + timedelta(minutes=minutes))
            )
        with ThreadPoolExecutor(6) as pool:
            assert sum(pool.map(deliver_due, [school.database] * 6)) == expected
    assert len(term.sent) == 1


def test_a_column_is_made_once_and_gets_the_scores_from_before(school, start_term):
    term = start_term(line_item=None)
    term.answer()
    assert term.deliver() is None
    school.campus.line_items = [{"id": f"other-{number}"} for number in range(3)]
    for _ in range(2):
        assert term.teacher.post("/classes/1/platform/assignments/1/column").is_redirect
    term.deliver()
    assert len(school.campus.line_items) == 4
    assert school.campus.grades == {(4, "sam"): 10}
