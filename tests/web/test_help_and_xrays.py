from tests.web.running_site import EXERCISE_API, RIGHT_ANSWER, RIGHT_KINDS, post_job

HINTED = "broadcast-the-stations"
HINTED_API = f"/api/exercises/{HINTED}"


def xray_of(client, submission, **body):
    return client.post(f"/api/submissions/{submission['id']}/xrays?wait=120", json=body)


def test_an_xray_is_a_job_of_its_owner(site, client):
    job = post_job(client, "/api/xrays", "result = orders.distinct()")
    assert [stage["number"] for stage in job["xray"]["stages"]] == [1, 2]
    assert client.get(f"/api/xrays/{job['id']}").json() == job
    assert site.client().get(f"/api/xrays/{job['id']}").status_code == 404


def test_an_exercise_gives_xrays_only_as_they_are_earned(site, client):
    url = f"{EXERCISE_API}/submissions"
    unlabelled = post_job(client, url, RIGHT_ANSWER)
    assert xray_of(client, unlabelled).status_code == 403

    keys = [step["key"] for step in unlabelled["report"]["steps"]]
    failed = post_job(client, url, RIGHT_ANSWER, labels=dict.fromkeys(keys, "wide"))
    assert len(xray_of(client, failed).json()["xray"]["stages"]) == 2
    assert xray_of(client, failed, solution=True).status_code == 403
    assert xray_of(site.client(), failed).status_code == 404
    assert client.post(f"{EXERCISE_API}/solution").status_code == 403

    passed = post_job(client, url, RIGHT_ANSWER, labels=dict(zip(keys, RIGHT_KINDS, strict=True)))
    model = xray_of(client, passed, solution=True).json()["xray"]
    assert "net_amount" in model["steps"][1]["code"]
    assert client.post(f"{EXERCISE_API}/solution").status_code == 200


def test_hints_open_in_order_and_then_the_solution(site, client, course):
    exercise = course.exercises[HINTED]
    assert "F.broadcast" not in client.get(f"/exercises/{HINTED}").text
    assert client.post(f"{HINTED_API}/hints/2").status_code == 403
    for number in (1, 1, 2, 3):
        assert client.post(f"{HINTED_API}/solution").status_code == 403
        opened = client.post(f"{HINTED_API}/hints/{number}").json()["opened"]
        assert opened == list(exercise.hints[:number])
    assert client.post(f"{HINTED_API}/hints/4").status_code == 404
    assert client.post(f"{HINTED_API}/solution").json()["sources"] == exercise.solutions
    assert len(client.post(f"{HINTED_API}/hints/1").json()["opened"]) == 3
    assert "F.broadcast" in client.get(f"/exercises/{HINTED}").text
    assert site.client().post(f"{HINTED_API}/solution").status_code == 403
