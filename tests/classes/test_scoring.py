"""The scoring rules, as properties of any history of attempts."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.accounts.refusals import Refused
from app.classes.calendar import add_days, days_late, instant_of
from app.classes.scoring import Marked, score_assignment
from app.classes.terms import terms_for
from app.db.class_tables import Adjustment, Assignment, Enrolment, Item

ZONE = ZoneInfo("America/New_York")
DUE = datetime(2027, 3, 13, 23, 59, tzinfo=ZONE).astimezone(UTC)  # the clocks change that night
HOUR = timedelta(hours=1)


def assignment(counts="best", late_percent=10.0):
    items = [Item(id=1, key="one", points=10.0), Item(id=2, key="two", points=2.5)]
    dates = {"opens_at": DUE - 200 * HOUR, "due_at": DUE, "closes_at": DUE + 200 * HOUR}
    return Assignment(items=items, counts=counts, late_percent=late_percent, **dates)


def graded(number, marks, label_marks=None, at=DUE, free=False):
    return Marked(number, 1, at, "graded", free, marks, label_marks)


@st.composite
def histories(draw):
    attempts = []
    for number, hours in enumerate(sorted(draw(st.lists(st.integers(-99, 99), max_size=7)))):
        labels = draw(st.sampled_from([None, 0.0, 0.1, 0.3]))
        marks = draw(st.sampled_from([0.0, 0.175, 0.525])) if labels is None else 0.7
        item, free = draw(st.sampled_from([1, 2])), draw(st.integers(0, 4)) == 0
        attempts.append(Marked(number, item, DUE + hours * HOUR, "graded", free, marks, labels))
    return attempts


def any_terms(counts=("best", "last")):
    rules = st.builds(assignment, st.sampled_from(counts), st.sampled_from([0.0, 10.0, 60.0]))
    return rules.map(lambda each: terms_for(each, ZONE))


def points(terms, attempts):
    return score_assignment(terms, attempts).points or 0


@given(any_terms(), histories(), st.randoms())
def test_a_score_is_in_range_and_ignores_the_order_of_grading(terms, attempts, chance):
    result = score_assignment(terms, attempts)
    assert 0 <= (result.points or 0) <= (result.before_penalty or 0) <= 12.5
    assert (result.points is None) == (not attempts)
    assert score_assignment(terms, chance.sample(attempts, len(attempts))) == result


@given(any_terms(["best"]), histories())
def test_trying_again_never_lowers_a_best_score(terms, attempts):
    assert points(terms, attempts) >= points(terms, attempts[:-1])


@given(any_terms(), histories(), st.integers(-99, 99))
def test_our_fault_changes_no_score_and_uses_no_attempt(terms, attempts, hours):
    fault = Marked(99, 1, DUE + hours * HOUR, "fault", True, 0.0, None)
    before, after = (score_assignment(terms, each) for each in (attempts, [*attempts, fault]))
    assert (after.points, after.accepted_at) == (before.points, before.accepted_at)
    assert after.of_item(1).used == before.of_item(1).used


@given(any_terms(), histories(), st.sampled_from([0.0, 0.3]))
def test_flipping_labels_after_a_right_output_earns_nothing(terms, attempts, flipped):
    first = graded(-1, 0.7, 0.1, at=DUE - 150 * HOUR)
    changed = [
        x._replace(label_marks=flipped) if x.item_id == 1 and x.label_marks is not None else x
        for x in attempts
    ]
    assert points(terms, [first, *changed]) == points(terms, [first, *attempts])


@given(any_terms(), histories(), st.integers(0, 5), st.integers(1, 150))
def test_more_time_never_lowers_a_score(terms, attempts, days, hours):
    seat = Enrolment(extra_days=days, extra_attempts=0)
    extension = Adjustment(due_at=DUE + hours * HOUR, extra_attempts=0, excused=False)
    longer = terms_for(terms.assignment, ZONE, seat, extension)
    assert longer.closes_at >= terms.closes_at
    assert points(longer, attempts) >= points(terms, attempts)


@given(any_terms(), histories())
def test_an_override_wins_and_excused_work_has_no_score(terms, attempts):
    assert score_assignment(replace(terms, override=0.0), attempts).points == 0
    assert score_assignment(replace(terms, override=3.0, excused=True), attempts).points is None


def test_best_and_last_with_a_late_penalty():
    attempts = [graded(1, 0.85), graded(2, 1.0, at=DUE + 30 * HOUR)]
    best, last = (
        score_assignment(terms_for(assignment(x), ZONE), attempts) for x in ("best", "last")
    )
    assert (best.points, best.accepted_at, best.late) == (8.5, DUE, False)
    assert (last.points, last.before_penalty, last.late) == (8, 10, True)


def test_an_attempt_that_is_given_back_only_helps_and_fixes_no_labels():
    terms = terms_for(assignment("last"), ZONE)
    assert points(terms, [graded(1, 0.5), graded(2, 0.1, free=True)]) == 5
    assert points(terms, [graded(1, 0.7, 0.0, free=True), graded(2, 0.7, 0.3)]) == 10


def test_days_follow_the_wall_clock_across_a_change():
    assert add_days(DUE, 1, ZONE) - DUE == 23 * HOUR
    late = [DUE, DUE + timedelta(microseconds=1), DUE + 23 * HOUR, DUE + 23.5 * HOUR]
    assert [days_late(moment, DUE, ZONE) for moment in late] == [0, 1, 1, 2]
    autumn = instant_of(datetime(2027, 11, 6, 23, 59), ZONE)
    assert days_late(autumn + 24.5 * HOUR, autumn, ZONE) == 1


@pytest.mark.parametrize(
    ("wall", "words"),
    [(datetime(2027, 3, 14, 2, 30), "does not exist"), (datetime(2027, 11, 7, 1, 30), "twice")],
)
def test_a_time_that_the_clocks_skip_or_repeat_is_refused(wall, words):
    with pytest.raises(Refused, match=words):
        instant_of(wall, ZONE)
