"""What a learner gets from an assignment, with real grading."""

import json
import shutil
import time
from dataclasses import replace
from unittest.mock import Mock

from typer.testing import CliRunner

from app.accounts import tokens
from app.classes import insight, regrades
from app.cli.main import cli
from app.db.tables import now
from tests.classes.term import CHECK, DAY
from tests.web.running_site import (
    EXERCISE,
    EXERCISE_API,
    LESSON,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    post_job,
)

FLIPPED = ["narrow", "narrow", "narrow"]
LOSES_THE_NULL_REGION = RIGHT_ANSWER.replace(
    '== "shipped")', '== "shipped").dropna(subset="region")'
)


def kinds_in(report):
    return [step["kind"] for step in report["steps"] if step["kind"] or step["reason"]]


def test_an_open_assignment_withholds_everywhere_until_it_is_released(site, term):
    learner = term.client(site, "learner")
    earlier = post_job(learner, f"{EXERCISE_API}/submissions", RIGHT_ANSWER, labels=FLIPPED)
    learner.post(f"{EXERCISE_API}/hints/1")
    homework = term.assign()
    url = f"{term.item_api(homework)}/submissions"
    wrong = post_job(learner, url, LOSES_THE_NULL_REGION, labels=["wide"] * 4)
    assert not wrong["report"]["output_ok"]
    assert (kinds_in(wrong["report"]), wrong["report"]["counterexample"]) == ([], None)

    def given_away():
        reports = [
            learner.get(f"/api/submissions/{x['id']}").json()["report"] for x in (earlier, wrong)
        ]
        exported = learner.get("/account/data.json").json()["submissions"]
        return {
            "practice kinds": bool(kinds_in(reports[0])),
            "kinds": bool(kinds_in(reports[1])),
            "counterexample": bool(reports[1]["counterexample"]),
            "export": any(kinds_in(each["report"]) for each in exported),
            "attempt's page": '"kind": "wide"' in learner.get(f"{term.home}/attempts/1").text,
            "review page": "What kind of step" in learner.get("/review").text,
            "opened hint": "three moves" in learner.get(f"/lessons/{LESSON}").text,
            "next hint": learner.post(f"{EXERCISE_API}/hints/2").is_success,
            "solution": learner.post(f"{EXERCISE_API}/solution").is_success,
            "x-ray": learner.post(f"/api/submissions/{earlier['id']}/xrays", json={}).is_success,
        }

    assert not any(given_away().values()), given_away()
    assert learner.post(f"{EXERCISE_API}/submissions", json={"source": ""}).status_code == 409
    assert "Go to the assignment" in learner.get(f"/exercises/{EXERCISE}").text

    term.close(homework)
    term.adjust(homework, "classmate", due_at=now() + DAY)
    assert not any(given_away().values()), given_away()
    practice = post_job(learner, f"{EXERCISE_API}/submissions", RIGHT_ANSWER, labels=FLIPPED)
    assert (practice["report"]["score"], kinds_in(practice["report"])) == (1, [])

    term.adjust(homework, "classmate", 1, due_at=None)
    assert all(given_away().values()), given_away()


def test_the_first_right_output_fixes_the_label_marks(site, term):
    homework = term.assign(attempt_limit=3, feedback_release="at_once")
    learner, url = term.client(site, "learner"), f"{term.item_api(homework)}/submissions"
    miscounted = post_job(learner, url, RIGHT_ANSWER, labels=["wide"])["report"]
    assert (miscounted["steps_changed"], miscounted["cases"]) == (True, [])
    wrong = post_job(learner, url, RIGHT_ANSWER.replace("shipped", "lost"), labels=FLIPPED)
    assert kinds_in(wrong["report"]) == []
    assert learner.post(f"/api/submissions/{wrong['id']}/xrays", json={}).status_code == 403
    first = post_job(learner, url, RIGHT_ANSWER, labels=FLIPPED)["report"]
    assert (first["score"], kinds_in(first)) == (0.9, list(RIGHT_KINDS))
    for _ in range(2):
        flipped = post_job(learner, url, RIGHT_ANSWER, labels=RIGHT_KINDS, request_id="same")
        assert (flipped["report"]["score"], flipped["report"]["verdict"]) == (0.9, "failed")
    assert [each["score"] for each in learner.get(url).json()][1:] == [0.9, 0.9]
    assert term.score(homework).points == 9
    assert learner.post(url, json={"source": ""}).status_code == 409

    with site.services.database() as session:
        seen = insight.gather(session, [homework])
    assert seen.items[0][2:] == (1, 0, 3)
    assert seen.mislabelled == [("groupBy", 1, 1, "wide")]
    assert (list(seen.mistakes), seen.stuck) == (["Wrong rows on the visible data"], [])


def test_a_check_is_answered_once_and_explained_later(site, term):
    homework = term.assign(CHECK)
    learner, url = term.client(site, "learner"), f"{term.item_api(homework)}/answers"
    check = next(
        x
        for lesson in term.course.lessons
        for x in lesson.blocks
        if getattr(x, "id", "") == "count-the-stages"
    )
    right, wrong = ([x.correct for x in check.options].index(side) for side in (True, False))
    practice = f"/api/lessons/{CHECK.replace('/', '/checks/')}"
    assert learner.post(practice, json={"chosen": [right]}).status_code == 409
    for _ in range(2):
        answer = learner.post(url, json={"chosen": [wrong]}).json()
        assert (answer["correct"], answer["options"]) == (False, [])
    assert learner.post(url, json={"chosen": [right]}).status_code == 409
    assert term.score(homework).points == 0
    with site.services.database() as session:
        assert [each.learners for each in insight.gather(session, [homework]).wrong_options] == [1]
    assert "explanation_html" not in learner.get(url[4:].removesuffix("/answers")).text
    term.close(homework)
    assert "explanation_html" in learner.get(url[4:].removesuffix("/answers")).text


def test_staff_see_the_hidden_input_and_the_task_as_it_was(site, term, course):
    homework = term.assign()
    learner, staff = term.client(site, "learner"), term.client(site, "instructor")
    post_job(
        learner,
        f"{term.item_api(homework)}/submissions",
        LOSES_THE_NULL_REGION,
        labels=["wide"] * 4,
    )
    attempt = f"{term.home}/attempts/1"
    assert learner.post(f"{attempt}/review", data={"text": "<b>Why?</b>"}).status_code == 303
    assert learner.post(f"{attempt}/review", data={"text": "Again"}).status_code == 409
    cases = staff.post(f"/api{attempt}/evidence?wait=120").json()["evidence"]["cases"]
    edges = next(case for case in cases if case["case_id"] == "edges")
    assert (cases[0]["passed"], edges["passed"]) == (True, False)
    assert len(edges["expected"]["rows"]) == len(edges["actual"]["rows"]) + 1
    assert any(row[1] is None for row in edges["inputs"][0]["table"]["rows"])

    reworded = replace(course.exercises[EXERCISE], task_html="New words", version="new")
    site.services.dispatcher.use(
        replace(course, exercises={**course.exercises, EXERCISE: reworded})
    )
    page = staff.get(attempt).text
    assert course.exercises[EXERCISE].task_html in page
    assert "&lt;b&gt;Why?" in page
    assert [staff.post(f"{attempt}/reply", data={"text": "Nulls."}).status_code for _ in "12"] == [
        303,
        409,
    ]
    assert "Nulls." in learner.get(attempt).text


def test_a_regrade_outlasts_a_restart_and_keeps_overrides_and_old_marks(start_site, site, term):
    homework = term.assign()
    for name in ("learner", "classmate"):
        term.settle(term.accept(homework, name, "result = orders"), 0.5)
    term.adjust(homework, "classmate", override=9.0)
    with term.database.begin() as session:
        exercise = term.course.exercises[EXERCISE]
        regrade = regrades.start(session, term.member, homework.items[0], exercise)
    page = f"{term.home}/regrades/{regrade.id}"
    assert term.client(site, "instructor").post(f"{page}/apply").status_code == 409
    site.stop()
    site = start_site()
    staff = term.client(site, "instructor")
    while "data-poll" in (preview := staff.get(page).text):
        time.sleep(0.1)
    assert "2 scores would change" in preview
    assert term.score(homework).points == 5
    assert [staff.post(f"{page}/apply").status_code for _ in "12"] == [303, 409]
    assert (term.score(homework).points, term.score(homework, "classmate").points) == (0, 9)
    assert "<dd>50%</dd>" in staff.get(f"{term.home}/attempts/1").text


def test_a_private_copy_is_reached_only_through_an_opened_assignment(
    start_site, site, term, tmp_path
):
    staff = term.client(site, "instructor")
    key = staff.post(f"/author/private-copies/{EXERCISE}").headers["location"].rpartition("/")[2]
    draft = site.services.studio.draft.read().whole()
    assert (draft.exercises[key].private, draft.exercises[key].open) == (True, False)
    folder = shutil.copytree(site.services.studio.draft.root, tmp_path / "published")
    learner = term.client(start_site(course=draft, course_dir=folder), "learner")
    homework = term.assign(key, opens_at=now() + DAY / 2)
    assert learner.get(f"/exercises/{key}").status_code == 404
    assert learner.post(f"/api/exercises/{key}/hints/1").status_code == 404
    assert learner.get(term.item_api(homework)[4:]).status_code == 404
    for page in ("/", "/search?q=region", "/api/assignments"):
        assert key not in learner.get(page).text
    term.change(homework, opens_at=now())
    assert learner.get(term.item_api(homework)[4:]).status_code == 200


def test_the_submit_command_hands_in_with_a_token(site, term, tmp_path, monkeypatch):
    def submit(*options, scope="submit", typed=None):
        with term.database.begin() as session:
            token = tokens.create(session, term.users["learner"], "editor", [scope])
        arguments = ["submit", EXERCISE, str(file), "--server", site.url, *options]
        return CliRunner().invoke(cli, arguments, typed, env={"SPARK_FORGE_TOKEN": token})

    file = tmp_path / "answer.py"
    file.write_text(RIGHT_ANSWER, encoding="utf-8-sig")
    assert "No open assignment" in submit().output
    homework = term.assign(attempt_limit=1)
    assert "scope “submit”" in submit(scope="grades").output
    unlabelled = submit()
    assert (unlabelled.exit_code, "Give 3 labels" in unlabelled.output) == (1, True)
    assert "either" not in unlabelled.output
    passed = submit("--labels", "narrow,narrow,wide", "--json")
    assert (passed.exit_code, json.loads(passed.stdout)["verdict"]) == (0, "passed")
    assert term.score(homework).points == 10
    assert "no attempts left" in submit().output

    term.adjust(homework, "learner", extra_attempts=1)
    monkeypatch.setattr("app.cli.submit.sys", Mock(**{"stdin.isatty.return_value": True}))
    asked = submit(typed="n\nperhaps\nNarrow \nW\n")
    assert (asked.exit_code, asked.output.count("narrow or wide")) == (0, 4), asked.output
    latest = term.client(site, "learner").get(f"{term.item_api(homework)}/submissions").json()[-1]
    code = term.client(site, "learner").get(f"/api/submissions/{latest['id']}/code").json()
    assert tuple(code["labels"].values()) == RIGHT_KINDS
