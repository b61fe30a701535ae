from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import HTTPConnection
from threading import Event

from sqlalchemy import select, text

from app.db.tables import Submission
from app.jobs.admission import QueueFull
from tests.db.fixtures import full_disk
from tests.web.running_site import (
    EXERCISE_API,
    LESSON,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    SLEEPER,
    occupy_a_worker,
    post_job,
)

RUNS, SUBMISSIONS = f"{EXERCISE_API}/runs", f"{EXERCISE_API}/submissions"


def right_labels(client):
    steps = post_job(client, RUNS, RIGHT_ANSWER)["report"]["steps"]
    return dict(zip((step["key"] for step in steps), RIGHT_KINDS, strict=True))


def wait_for(client, job, **params):
    return client.get(f"/api/submissions/{job['id']}", params={"wait": 120, **params})


def verdicts(client):
    return [attempt["verdict"] for attempt in client.get(SUBMISSIONS).json()]


def stored(site):
    with site.services.database() as session:
        return session.scalars(select(Submission).order_by(Submission.accepted_at)).all()


def test_a_right_answer_passes_and_is_stored_with_the_exercise_version(site, client, course):
    job = post_job(client, SUBMISSIONS, RIGHT_ANSWER, labels=right_labels(client))
    assert (job["state"], job["place"], job["report"]["verdict"]) == ("done", 0, "passed")
    assert wait_for(client, job).json() == job
    [row] = stored(site)
    assert (row.score, row.exercise_version) == (1, course.exercises[row.exercise_id].version)


def test_an_exercise_gives_no_kind_ahead_of_a_label_but_the_playground_does(client):
    unlabelled = post_job(client, SUBMISSIONS, RIGHT_ANSWER)
    for job in (
        post_job(client, RUNS, RIGHT_ANSWER),
        unlabelled,
        wait_for(client, unlabelled).json(),
    ):
        steps = job["report"]["steps"]
        assert [(s["kind"], s["accepted"], s["reason"]) for s in steps] == [(None, [], None)] * 3
    steps = post_job(client, "/api/runs", RIGHT_ANSWER)["report"]["steps"]
    assert tuple(step["kind"] for step in steps) == RIGHT_KINDS


def test_changed_steps_use_no_attempt(client):
    assert post_job(client, SUBMISSIONS, RIGHT_ANSWER)["report"]["steps_changed"]
    assert verdicts(client) == []


def test_a_bug_in_the_grader_uses_no_attempt(client, grader, monkeypatch):
    monkeypatch.setattr(grader, "grade", lambda *_, **__: 1 / 0)
    assert post_job(client, SUBMISSIONS, RIGHT_ANSWER)["report"]["verdict"] == "platform_fault"
    assert verdicts(client) == []


def test_a_repeated_request_is_one_attempt(site, client):
    labels = right_labels(client)

    def submit(_):
        return post_job(client, SUBMISSIONS, RIGHT_ANSWER, labels=labels, request_id="click")

    with ThreadPoolExecutor(4) as threads:
        jobs = [*threads.map(submit, range(4)), submit("once more, after the grade")]
    assert all(job == jobs[0] for job in jobs)
    assert verdicts(client) == ["passed"]
    other_code = client.post(SUBMISSIONS, json={"source": "", "request_id": "click"})
    assert other_code.status_code == 409
    assert post_job(site.client(), SUBMISSIONS, "", request_id="click")["id"] != jobs[0]["id"]


def test_a_crowd_of_submits_holds_up_no_page(site, client, monkeypatch):
    entered, go_on = Event(), Event()

    def stuck(*_):
        entered.set()
        go_on.wait(60)
        raise QueueFull("Not now.")

    monkeypatch.setattr(site.services.dispatcher, "submit", stuck)
    address = client.base_url
    # More of them than the server has threads.
    crowd = [HTTPConnection(address.host, address.port) for _ in range(60)]
    for each in crowd:
        each.request("POST", SUBMISSIONS, '{"source": ""}', {"Content-Type": "application/json"})
    try:
        assert entered.wait(60)
        for _ in range(10):
            assert client.get(f"/lessons/{LESSON}", timeout=30).status_code == 200
    finally:
        go_on.set()
    assert {each.getresponse().status for each in crowd} == {503}


def test_a_waiting_learner_hears_their_place_change_and_can_cancel(start_site):
    site = start_site(workers=1)
    free_the_worker = occupy_a_worker(site)
    ahead, behind = site.client(), site.client()
    first, second = (post_job(client, SUBMISSIONS, "", wait=0) for client in (ahead, behind))
    assert [(job["state"], job["place"]) for job in (first, second)] == [
        ("queued", 1),
        ("queued", 2),
    ]
    assert [row.state for row in stored(site)] == ["queued", "queued"]

    with ThreadPoolExecutor(1) as thread:
        news = thread.submit(wait_for, behind, second, place=2)
        assert ahead.post(f"/api/submissions/{first['id']}/cancel").json()["state"] == "cancelled"
        assert news.result().json()["place"] == 1
    assert free_the_worker()["state"] == "cancelled"
    assert wait_for(behind, second).json()["state"] == "done"
    assert (verdicts(ahead), verdicts(behind)) == ([], ["error"])


def test_cancelling_stops_a_running_submission_but_does_not_undo_a_grade(client):
    running = post_job(client, SUBMISSIONS, SLEEPER, wait=0)
    client.post(f"/api/submissions/{running['id']}/cancel")
    assert wait_for(client, running).json()["state"] == "cancelled"
    graded = post_job(client, SUBMISSIONS, "")
    assert client.post(f"/api/submissions/{graded['id']}/cancel").json() == graded
    assert verdicts(client) == ["error"]


def leave_a_submission_ungraded(start_site):
    site = start_site(workers=1)
    client = site.client()
    labels = right_labels(client)
    occupy_a_worker(site)
    job = post_job(client, SUBMISSIONS, RIGHT_ANSWER, labels=labels, wait=0)
    site.stop()
    return job, dict(client.cookies)


def test_a_restart_grades_what_was_accepted_before_it(start_site):
    job, cookies = leave_a_submission_ungraded(start_site)
    site = start_site(workers=1)
    # With one worker, a later job ends only after the resumed one, which nobody has asked about.
    post_job(site.client(), "/api/runs", "")
    assert [row.verdict for row in stored(site)] == ["passed"]
    assert wait_for(site.client(cookies=cookies), job).json()["report"]["score"] == 1


def test_a_submission_to_an_exercise_that_has_since_gone_is_settled(start_site, course):
    job, cookies = leave_a_submission_ungraded(start_site)
    client = start_site(course=replace(course, exercises={})).client(cookies=cookies)
    assert wait_for(client, job).json()["report"]["verdict"] == "platform_fault"


def test_a_full_disk_turns_a_submission_away_in_plain_words(site, client):
    post_job(client, SUBMISSIONS, "")
    with full_disk(site.services.database):
        response = client.post(SUBMISSIONS, json={"source": "#" * 50_000})
        assert (response.status_code, response.json()["detail"]) == (
            507,
            "The server's disk is full.",
        )
        assert client.get("/").status_code == 200
    assert verdicts(client) == ["error"]


def test_a_grade_that_could_not_be_stored_is_made_again(site, client):
    with full_disk(site.services.database):
        response = client.post(
            SUBMISSIONS, params={"wait": 120}, json={"source": "print('x' * 50_000)"}
        )
    assert response.status_code == 507
    assert "Your submission is safe" in response.json()["detail"]
    [waiting] = client.get(SUBMISSIONS).json()
    assert wait_for(client, waiting).json()["state"] == "done"
    assert verdicts(client) == ["error"]
    with site.services.database() as session:
        assert session.scalar(text("PRAGMA integrity_check")) == "ok"
