"""Continuing where one left off, and the review."""

from dataclasses import replace
from uuid import uuid4

import pytest

from app.db.tables import Submission
from app.grading.report import Report, Step
from app.progress import checks, drafts, resume, review
from app.progress.overview import course_progress
from tests.db.fixtures import new_guest

ORDERS = "de202-orders-by-region"


@pytest.fixture
def learner(database):
    return new_guest(database)


@pytest.fixture
def session(database, learner):
    with database.begin() as session:
        yield session


def step(op, kind, label, key=None):
    accepted = ("narrow", "wide") if kind == "either" else (kind,)
    return Step(key=key or op, op=op, line=1, code=f"{op}()", accepted=accepted, label=label)


def submit(session, user, *steps, exercise_id=ORDERS, verdict="failed"):
    report = Report(verdict=verdict, steps=steps)
    graded = {"verdict": verdict, "uses_attempt": report.uses_attempt, "state": "done"}
    code = {
        "language": "python",
        "source": "",
        "labels": {},
        "report_json": report.model_dump_json(),
    }
    row = Submission(id=uuid4().hex, user_id=user.id, exercise_id=exercise_id, **graded, **code)
    session.add(row)
    session.flush()
    return row


def answer(session, user, lesson, check, *, right):
    chosen = {index for index, option in enumerate(check.options) if option.correct == right}
    checks.record(session, user, lesson, check, checks.feedback_for(check, chosen))


def finish(session, user, lesson):
    for check in checks.checks_in(lesson).values():
        answer(session, user, lesson, check, right=True)
    for exercise_id in lesson.exercise_ids:
        submit(session, user, exercise_id=exercise_id, verdict="passed")


def continues_at(session, user, course):
    place = resume.place_to_continue(session, user, course_progress(session, user, course))
    return place and (place.address, place.spot)


def keys_to_review(session, user, course):
    pipelines = review.review_for(session, user, course).pipelines
    return [each.key for pipeline in pipelines for each in pipeline.steps]


def test_a_learner_continues_at_whatever_they_last_touched(session, learner, course):
    first, second, third = course.lessons[:3]
    assert continues_at(session, None, course) == (f"/lessons/{first.id}", None)
    heading = third.headings[1]
    resume.save_bookmark(session, learner, third, heading.anchor)
    assert continues_at(session, learner, course) == (
        f"/lessons/{third.id}#{heading.anchor}",
        heading.text,
    )
    answer(session, learner, second, checks.checks_in(second)["count-the-stages"], right=False)
    assert continues_at(session, learner, course) == (
        f"/lessons/{second.id}#check-count-the-stages",
        "Recap",
    )
    drafts.save(session, learner, drafts.exercise_place(ORDERS), "python", "", {})
    drafts.save(session, learner, drafts.PLAYGROUND, "python", "", {})
    assert continues_at(session, learner, course) == (
        f"/lessons/{second.id}#exercise-{ORDERS}",
        "Orders by region",
    )


def test_after_a_finished_lesson_comes_the_next_and_then_those_skipped(session, learner, course):
    first, second, third = course.lessons[:3]
    short = replace(course, lessons=(first, second, third))
    for done, following in ((second, third), (third, first)):
        finish(session, learner, done)
        assert continues_at(session, learner, short) == (f"/lessons/{following.id}", None)
    finish(session, learner, first)
    assert continues_at(session, learner, short) is None


def test_extra_practice_holds_only_a_learner_who_is_working_on_it(session, learner, course):
    second, third = course.lessons[1:3]
    for check in checks.checks_in(second).values():
        answer(session, learner, second, check, right=True)
    submit(session, learner, verdict="passed")
    assert continues_at(session, learner, course) == (f"/lessons/{third.id}", None)
    submit(session, learner, exercise_id="district-scorecard")
    address, _ = continues_at(session, learner, course)
    assert address == f"/lessons/{second.id}#exercise-district-scorecard"


def test_continuing_outlives_edits_to_the_course(session, learner, course):
    first, second = course.lessons[:2]
    resume.save_bookmark(session, learner, second, "since-renamed")
    assert continues_at(session, learner, course) == (f"/lessons/{second.id}", None)
    without = replace(course, lessons=(first,))
    assert continues_at(session, learner, without) == (f"/lessons/{first.id}", None)
    submit(session, learner)
    assert continues_at(session, learner, without) == (f"/exercises/{ORDERS}", "Orders by region")


def test_a_missed_check_comes_back_until_it_is_answered_rightly(session, learner, course):
    lesson = course.lessons[1]
    check = checks.checks_in(lesson)["count-the-stages"]
    answer(session, learner, lesson, check, right=False)
    assert review.review_for(session, learner, course).checks == ((lesson, check),)
    answer(session, learner, lesson, check, right=True)
    assert review.review_for(session, learner, course).count == 0


def test_only_wrong_labels_come_back_and_each_only_once(session, learner, course):
    steps = (
        step("filter", "narrow", "narrow"),
        step("limit", "either", "narrow"),
        step("sort", "wide", None),
    )
    for _ in range(2):
        submit(session, learner, *steps, step("groupBy", "wide", "narrow"))
    submit(session, learner, verdict="error")
    submit(session, learner, step("join", "wide", "narrow"), verdict="platform_fault")
    submit(session, learner, step("join", "wide", "narrow"), exercise_id="since-removed")
    assert keys_to_review(session, learner, course) == ["groupBy"]


def test_a_label_goes_once_that_method_and_kind_is_labelled_rightly(session, learner, course):
    submit(
        session, learner, step("select", "wide", "narrow", "total"), step("select", "wide", "wide")
    )
    submit(session, learner, step("select", "narrow", "narrow"))
    assert keys_to_review(session, learner, course) == ["total"]
    submit(session, learner, step("select", "wide", "wide", "total, edited"))
    assert keys_to_review(session, learner, course) == []


def test_a_label_put_right_in_review_goes_until_it_is_missed_again(session, learner, course):
    steps = step("filter", "narrow", "wide"), step("groupBy", "wide", "narrow")
    submission = submit(session, learner, *steps)
    review.record_correction(session, submission, review.wrong_step(submission, "filter"))
    assert keys_to_review(session, learner, course) == ["groupBy"]
    submit(session, learner, *steps)
    assert keys_to_review(session, learner, course) == ["filter", "groupBy"]
