from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime

import pytest
from sqlalchemy import select

from app.accounts.refusals import Conflict, Refused
from app.classes import adjustments, attempts, catalogue, classrooms, members, regrades, roster
from app.classes.assignments import Part
from app.classes.personal_data import everything_about
from app.classes.withholding import withheld_from
from app.db.grade_tables import Attempt
from app.db.tables import now
from app.jobs import submissions
from tests.classes.term import CHECK, DAY, EXERCISE


def at_once(work, times=8):
    """How many of the threads were not refused."""

    def tried(number):
        try:
            work(number)
        except Conflict:
            return False
        return True

    with ThreadPoolExecutor(times) as threads:
        return sum(threads.map(tried, range(times)))


def accommodate(term, name, **extra):
    with term.database.begin() as session:
        seat = term.seats[name]
        roster.change(
            session, term.member, seat.id, roster.Person(name), roster.Standing(**extra), 0
        )


def test_submitting_at_once_never_exceeds_the_limit(term):
    homework = term.assign(attempt_limit=2)
    accommodate(term, "learner", extra_attempts=1)
    assert at_once(lambda number: term.accept(homework, source=str(number))) == 3
    assert at_once(lambda number: term.accept(homework, "classmate", str(number))) == 2


def test_of_edits_made_at_once_one_is_saved_and_the_rest_are_told(term):
    homework = term.assign()
    assert at_once(lambda number: term.adjust(homework, "learner", override=float(number))) == 1
    assert term.score(homework).overridden


def test_grades_that_arrive_at_once_are_all_in_the_score(term):
    homework = term.assign()
    rows = [term.accept(homework, source=str(number)) for number in range(8)]
    assert at_once(lambda number: term.settle(rows[number], (8 - number) / 10)) == 8
    assert term.score(homework).points == 8


def test_the_time_of_acceptance_counts_however_late_the_grade(term):
    homework = term.assign(late_percent=50.0)
    row = term.accept(homework)
    term.close(homework)
    term.settle(row, 1.0)
    score = term.score(homework)
    assert (score.points, score.late, score.accepted_at) == (10, False, row.accepted_at)
    with pytest.raises(Conflict, match="closed on"):
        term.accept(homework)


def test_our_fault_costs_neither_an_attempt_nor_the_deadline(term):
    homework = term.assign(attempt_limit=1)
    failed = term.accept(homework, source="mine")
    term.settle(failed, verdict="platform_fault")
    term.close(homework)
    with pytest.raises(Conflict, match="closed on"):
        term.accept(homework, source="improved")
    assert term.accept(homework, source="mine").accepted_at == failed.accepted_at


def test_cancelling_and_giving_back_each_free_an_attempt(term):
    homework = term.assign(attempt_limit=1)
    row = term.accept(homework)
    with term.database.begin() as session:
        submissions.store_cancellation(session, row.id)
    term.settle(term.accept(homework))
    with pytest.raises(Conflict, match="no attempts left"):
        term.accept(homework)

    def give_back(_):
        with term.database.begin() as session:
            adjustments.give_back(session, term.member, session.scalars(select(Attempt)).one())

    assert at_once(give_back, 3) == 1
    assert at_once(lambda _: term.accept(homework), 3) == 1


def test_the_stored_score_follows_every_kind_of_change(term):
    homework = term.assign(due_at=now() - 2.5 * DAY, closes_at=now() + DAY, late_percent=10.0)
    term.settle(term.accept(homework), 1.0)
    assert term.score(homework).points == 7
    accommodate(term, "learner", extra_days=1)
    assert term.score(homework).points == 8
    term.adjust(homework, "learner", due_at=now())
    assert term.score(homework).points == 10
    term.change(homework, parts=(Part(EXERCISE, "", 20.0),))
    changed = term.score(homework)
    assert (changed.points, changed.possible) == (20, 20)
    term.change(homework, title="Another name")
    assert term.score(homework).changed_at == changed.changed_at
    term.adjust(homework, "learner", 1, excused=True)
    assert term.score(homework).points is None
    with pytest.raises(Refused, match="has attempts"):
        term.change(homework, parts=(Part(CHECK, "", 1.0),))


def test_release_waits_for_the_last_extension_or_accommodation(term):
    def withheld(name="learner"):
        with term.database() as session:
            return withheld_from(session, term.users[name])

    term.assign(CHECK, opens_at=now() + DAY / 2)
    homework = term.assign(due_at=now() - DAY, hints_release="own_close")
    assert (withheld().solutions, withheld().released) == (set(), {EXERCISE})
    term.adjust(homework, "classmate", due_at=now() + DAY)
    assert withheld().solutions == withheld().feedback == withheld("classmate").hints == {EXERCISE}
    assert (withheld().hints, withheld().open) == (set(), {})
    term.adjust(homework, "classmate", 1, due_at=None)
    assert not withheld().solutions
    accommodate(term, "classmate", extra_days=2)
    assert withheld().solutions == {EXERCISE}
    assert not withheld("instructor").solutions


def test_unpublishing_an_assignment_that_was_attempted_releases_nothing(term):
    homework = term.assign(EXERCISE, CHECK)
    term.settle(term.accept(homework))
    term.change(homework, published=False)
    with term.database() as session:
        withheld = withheld_from(session, term.users["classmate"])
    assert withheld.solutions == withheld.feedback == withheld.hints == {EXERCISE}
    assert not withheld.open


def test_the_data_export_holds_no_assignment_that_has_yet_to_open(term):
    term.assign(instructions="For now")
    term.assign(instructions="For the exam", opens_at=now() + DAY / 2)
    with term.database() as session:
        exported = everything_about(session, term.users["learner"])
    assert [each["instructions"] for each in exported["assignments"]] == ["For now"]


def test_staff_are_told_of_work_that_we_failed_to_grade_until_it_is_graded(term):
    def faulted():
        with term.database() as session:
            return regrades.faulted(session, homework)

    homework = term.assign()
    term.settle(term.accept(homework), verdict="platform_fault")
    assert faulted() == {homework.items[0].id}
    term.settle(term.accept(homework))
    assert faulted() == set()


@pytest.mark.parametrize(
    ("fix", "points"),
    [
        (lambda right, wrong: (wrong, right), [10, 0]),
        (lambda right, wrong: (replace(right, html="Reworded"), wrong), [10, 0]),
        (lambda right, wrong: (replace(wrong, correct=True),), [0, 10]),
    ],
    ids=["reordered", "reworded", "removed"],
)
def test_a_regrade_follows_the_options_that_were_chosen(term, fix, points):
    homework, names = term.assign(CHECK), ("learner", "classmate")
    check, item = catalogue.offers(term.course)[CHECK].task, homework.items[0]
    right, wrong = sorted(check.options, key=lambda option: not option.correct)[:2]
    check, fixed = replace(check, options=(right, wrong)), replace(check, options=fix(right, wrong))
    with term.database.begin() as session:
        for chosen, name in enumerate(names):
            entry = attempts.Entry(term.seats[name], item)
            attempts.answer_check(session, entry, check, [chosen], now())
        regrade = regrades.start(session, term.member, item, fixed)
        regrades.apply(session, term.member, regrade, homework, fixed)
    assert [term.score(homework, name).points for name in names] == points


def test_a_copy_keeps_each_time_of_day_and_takes_no_learner(term):
    zone = term.member.classroom.zone
    term.assign(
        opens_at=datetime(2027, 1, 11, 9, tzinfo=zone),
        due_at=datetime(2027, 3, 29, 23, 59, tzinfo=zone),
        attempt_limit=3,
    )
    with term.database.begin() as session:
        twin = classrooms.copy(session, term.member, "Again", "Autumn", date(2027, 9, 6))
    with term.database() as session:
        [copy] = members.assignments(session, twin)
        assert [x.role for x in session.scalars(roster.matching(twin.classroom.id))] == [
            "instructor"
        ]
    assert copy.opens_at == datetime(2027, 9, 6, 9, tzinfo=zone)
    assert copy.due_at == datetime(2027, 11, 22, 23, 59, tzinfo=zone)
    assert (copy.attempt_limit, copy.points) == (3, 10)
