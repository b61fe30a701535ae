import pytest
from sqlalchemy import select

from app.db.tables import User
from app.limits import Limits
from tests.web.running_site import EXERCISE, EXERCISE_API, LESSON, post_job

DRAFT = f"{EXERCISE_API}/draft"
JSON = {"Content-Type": "application/json"}


def sign_in_as_owner(site, client):
    return client.get(f"/sign-in/{site.services.owner_link.secret}")


def test_the_first_request_sets_a_safe_cookie_and_stores_nothing(site, client):
    cookie = client.get("/api/status").headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert "set-cookie" not in client.get("/").headers
    with site.services.database() as session:
        assert session.scalars(select(User)).all() == []


def test_the_cookie_is_secure_behind_a_tls_proxy(client):
    assert "Secure" in client.get("/", headers={"X-Forwarded-Proto": "https"}).headers["set-cookie"]


def test_every_kind_of_response_carries_a_strict_policy(client):
    for path in ("/", "/missing", "/api/status", "/static/app.js"):
        headers = client.get(path).headers
        policy = headers["content-security-policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["x-content-type-options"] == "nosniff"


def test_writes_from_other_sites_are_refused(site, client):
    def status(headers):
        return client.put(DRAFT, json={"source": ""}, headers=headers).status_code

    for foreign in ("cross-site", "same-site"):
        assert status({"Sec-Fetch-Site": foreign, "Origin": site.url}) == 403
    for foreign in ("https://elsewhere.example", "http://127.0.0.1:1", "null"):
        assert status({"Origin": foreign}) == 403
    for own in ({"Sec-Fetch-Site": "same-origin"}, {"Origin": site.url}, {}):
        assert status(own) == 204


def test_other_sites_may_link_to_an_exercise(client):
    page = client.get(f"/exercises/{EXERCISE}", headers={"Sec-Fetch-Site": "cross-site"})
    assert page.status_code == 200


def test_only_allowed_host_names_are_answered(start_site):
    client = start_site(allowed_hosts=["forge.example"]).client()
    for host in ("localhost:8000", "[::1]:8000", "forge.example"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("rebound.example", "localhost.rebound.example"):
        assert client.get("/", headers={"Host": host}).status_code == 400


def test_with_a_public_host_name_running_code_needs_an_account(start_site):
    site = start_site(allowed_hosts=["forge.example"])
    client = site.client()
    assert "need an account" in client.get(f"/lessons/{LESSON}").text
    for url in ("/api/runs", f"{EXERCISE_API}/runs", f"{EXERCISE_API}/submissions"):
        assert client.post(url, json={"source": "print(1)"}).status_code == 403
    assert client.put(DRAFT, json={"source": ""}).status_code == 403
    check = client.post(f"/api/lessons/{LESSON}/checks/count-the-stages", json={"chosen": [0]})
    assert check.status_code == 200

    sign_in_as_owner(site, client)
    assert post_job(client, "/api/runs", "print(1)")["report"]["stdout"] == "1\n"


def test_the_owner_signs_in_once_and_signing_out_revokes_the_cookie(site, client):
    assert sign_in_as_owner(site, client).status_code == 303
    assert sign_in_as_owner(site, site.client()).status_code == 403
    copy = site.client(cookies=dict(client.cookies))
    assert "Sign out" in copy.get("/").text
    client.post("/sign-out")
    assert "Sign out" not in copy.get("/").text


def test_an_oversized_body_is_refused_with_or_without_a_length(client):
    body = b'{"source": "' + b" " * 3_000_000 + b'"}'
    for content in (body, iter([body])):
        response = client.put(DRAFT, content=content, headers=JSON)
        assert response.status_code == 413
        assert "Content Too Large" in response.text


def test_source_size_is_limited_by_name(start_site):
    client = start_site(limits=Limits(source_kb=1)).client()
    assert post_job(client, "/api/runs", "#" * 1024)["report"]["verdict"] == "passed"
    response = client.post(f"{EXERCISE_API}/submissions", json={"source": "#" * 1025})
    assert response.status_code == 413
    assert response.json()["report"]["verdict"] == "limit"
    assert response.json()["limit"] == "source_kb"
    assert client.put(DRAFT, json={"source": "#" * 1025}).status_code == 413
    assert client.get(f"{EXERCISE_API}/submissions").json() == []


def test_the_request_rate_is_limited_for_each_learner(start_site):
    site = start_site(runs_per_minute=2)
    client = site.client()
    responses = [client.post("/api/runs", json={"source": ""}) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert "request rate limit of 2 runs a minute" in responses[2].json()["detail"]
    assert site.client().post("/api/runs", json={"source": ""}).status_code == 200


def test_malformed_bodies_get_a_plain_sentence(client):
    for body in (
        b"",
        b"{",
        b"[]",
        b'{"source": 1}',
        b'{"source": "", "language": "scala"}',
        b'{"source": "", "labels": {"step": "medium"}}',
        rb'{"source": "\ud800"}',
        rb'{"source": "", "\ud800": 1}',
        rb'{"source": "", "labels": {"\ud800": "wide"}}',
    ):
        response = client.post(f"{EXERCISE_API}/submissions", content=body, headers=JSON)
        assert response.status_code == 422, body
        assert isinstance(response.json()["detail"], str)


@pytest.mark.parametrize("kind", ["runs", "submissions"])
def test_another_learners_job_is_not_found(site, client, kind):
    url = f"/api/{kind}/{post_job(client, f'{EXERCISE_API}/{kind}', '')['id']}"
    stranger, classmate = site.client(), site.client()
    classmate.put(DRAFT, json={"source": ""})
    for other in (stranger, classmate):
        assert other.get(url).status_code == 404
        assert other.get(f"{url}/code").status_code == 404
        assert other.post(f"{url}/cancel").status_code == 404
    assert client.get(url).json()["state"] == "done"
