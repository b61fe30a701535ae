from uuid import uuid4

import pytest

from app.content.models import Check, Option
from app.db.tables import Submission
from app.progress import checks, drafts, snippets
from app.progress.overview import course_progress
from tests.db.fixtures import new_guest


def check_of(kind, *correct):
    options = tuple(Option("option", f"why {n}", right) for n, right in enumerate(correct))
    return Check("id", kind, "question", options)


def explained(check, chosen):
    feedback = checks.feedback_for(check, chosen)
    return feedback.correct, {option.index: option.correct for option in feedback.options}


def add_submission(session, user, exercise_id, verdict, score, *, uses_attempt=True):
    graded = {"state": "done", "verdict": verdict, "score": score, "uses_attempt": uses_attempt}
    code = {"language": "python", "source": "", "labels": {}}
    session.add(
        Submission(id=uuid4().hex, user_id=user.id, exercise_id=exercise_id, **graded, **code)
    )


def test_a_wrong_choice_does_not_give_the_right_one_away():
    assert explained(check_of("single", False, True, False), {2}) == (False, {2: False})
    assert explained(check_of("multiple", True, True, False), {0}) == (False, {0: True})


def test_a_right_choice_explains_every_option():
    assert explained(check_of("single", False, True), {1}) == (True, {0: False, 1: True})


def test_a_classify_check_judges_each_step():
    check = check_of("classify", False, True, True)
    assert explained(check, {1}) == (False, {0: True, 1: True, 2: False})


def test_each_language_and_learner_has_its_own_draft(database):
    learner, other = new_guest(database), new_guest(database)
    with database.begin() as session:
        drafts.save(session, learner, "here", "python", "first", {})
        drafts.save(session, learner, "here", "sql", "query", {})
        drafts.save(session, learner, "here", "python", "second", {"step": "wide"})
        saved = drafts.newest_first(session, learner, "here")
        assert [(d.source, d.labels) for d in saved] == [
            ("second", {"step": "wide"}),
            ("query", {}),
        ]
        assert drafts.newest_first(session, other, "here") == []


def test_at_the_snippet_limit_one_can_be_replaced_but_not_added(database):
    learner = new_guest(database)
    with database.begin() as session:
        for number in range(snippets.MAX_SNIPPETS):
            snippets.save(session, learner, str(number), "python", "old")
        snippets.save(session, learner, "0", "sql", "new")
        with pytest.raises(snippets.TooManySnippets):
            snippets.save(session, learner, "one more", "python", "")
        assert snippets.by_name(session, learner)[0].source == "new"


def test_a_lesson_is_complete_without_its_extra_practice(database, course):
    learner, other, lesson = new_guest(database), new_guest(database), course.lessons[1]
    with database.begin() as session:
        for check in checks.checks_in(lesson).values():
            right = {index for index, option in enumerate(check.options) if option.correct}
            checks.record(session, learner, lesson, check, checks.feedback_for(check, right))
        under_way = course_progress(session, learner, course)
        assert not under_way.lessons[1].complete
        assert course_progress(session, other, course).done == 0

        required, *extra = lesson.exercise_ids
        for exercise_id in extra:
            add_submission(session, other, exercise_id, "passed", 1.0)
        only_extras = course_progress(session, other, course)
        assert (only_extras.done, only_extras.lessons[1].done) == (3, 0)

        add_submission(session, learner, required, "passed", 1.0)
        finished = course_progress(session, learner, course)
        assert finished.lessons[1].complete
        assert finished.done == finished.lessons[1].total
        all_checks = sum(len(checks.checks_in(each)) for each in course.lessons)
        assert finished.total == all_checks + len(course.exercises)


def test_only_attempts_count_and_the_best_score_is_kept(database, course):
    learner, exercise_id = new_guest(database), course.lessons[1].exercise_ids[0]
    with database.begin() as session:
        add_submission(session, learner, exercise_id, "failed", 0.85)
        add_submission(session, learner, exercise_id, "error", 0.0)
        add_submission(session, learner, exercise_id, "platform_fault", 0.0, uses_attempt=False)
        add_submission(session, learner, "since-removed", "passed", 1.0)
        progress = course_progress(session, learner, course).lessons[1].exercises[0]
    assert (progress.attempts, progress.best_score, progress.passed) == (2, 0.85, False)
