"""The site as a browser meets it through nginx, over HTTPS."""

import re

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread

from tests.classes.term import Term
from tests.lms.campus import running_campus
from tests.lms.school import CROSS_SITE, TEACHER, hidden_fields
from tests.operations.proxy import NAME, SERVERS, running_proxy


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread(require_nonce=True) as server:
        issuer = f"http://localhost:{server.server_port}"
        client = {"client_id": "forge", "client_secret": "sample"}
        yield {"issuer": issuer, "email_domains": ["*"], **client}


@pytest.fixture
def site(start_site, provider):
    return start_site(allowed_hosts=[NAME], sso=provider, metrics_token="sample")


@pytest.fixture
def proxy(site, tmp_path):
    with running_proxy(tmp_path / "nginx", site.url) as running:
        yield running


@pytest.fixture
def owner(site, proxy):
    with proxy.client() as client:
        client.get(f"/sign-in/{site.services.owner_link.secret}")
        yield client


def test_cookies_redirects_and_the_cross_site_check(site, proxy):
    with proxy.client() as client:
        plain = client.get(f"{proxy.plain_url}/playground")
        assert plain.headers["location"] == f"https://{NAME}/playground"
        assert client.get("/classes").headers["location"] == "/sign-in?next=%2Fclasses"
        assert client.get("/playground/").headers["location"] == f"{proxy.url}/playground"
        assert client.post("/api/runs", json={"source": "1"}).status_code == 403
        assert client.get("/metrics").status_code == 401
        assert client.get("/", headers={"Host": "other.example"}).status_code == 400

        cookie = client.get(f"/sign-in/{site.services.owner_link.secret}").headers["set-cookie"]
        assert {"Secure", "HttpOnly"} <= set(cookie.split("; "))
        for origin, status in ((proxy.url, 303), (f"https://{NAME}", 403), ("null", 403)):
            form = {"name": "Sam Sample", "email": "sam@example.edu"}
            answer = client.post("/account", data=form, headers={"Origin": origin})
            assert answer.status_code == status
    logs = "".join(file.read_text() for file in proxy.folder.glob("*.log"))
    assert site.services.owner_link.secret not in logs


def test_every_link_that_is_handed_out_has_the_public_address(site, course, proxy, owner):
    term = Term(site.services.database, course)
    owner.post(f"{term.home}/people", data={"name": "Sam Sample", "email": "sam@example.edu"})
    seat = max(each.id for each in term.seats.values()) + 1
    for method, path, link in (
        ("POST", "/accounts/invitations", "/invitations/"),
        ("POST", f"/accounts/{term.users['learner'].id}/reset", "/reset/"),
        ("POST", f"{term.home}/people/{seat}/invitation", "/invitations/"),
        ("POST", f"{term.home}/invitations.csv", "/invitations/"),
        ("GET", f"{term.home}/people", "/join/"),
        ("GET", "/platforms", "/lti/"),
        ("GET", "/lti/canvas.json", "/lti/"),
    ):
        text = owner.request(method, path).text
        assert set(re.findall(rf"(https?://[\w.:-]+){link}", text)) == {proxy.url}, path


def test_single_sign_on_and_an_lti_launch_come_back_to_it(site, proxy, owner):
    elsewhere = site.client(verify=False)
    with proxy.client() as browser:
        to_provider = httpx.URL(browser.get("/sso").headers["location"])
        assert to_provider.params["redirect_uri"] == f"{proxy.url}/sso/callback"
        browser.get(elsewhere.post(to_provider, data={"sub": "sam"}).headers["location"])
        assert browser.get("/account").status_code == 200
    with running_campus(proxy.url) as campus, proxy.client() as browser:
        assert owner.post("/platforms", data=campus.form()).status_code == 303
        to_platform = httpx.URL(browser.get(campus.login_url(TEACHER)).headers["location"])
        assert to_platform.params["redirect_uri"] == f"{proxy.url}/lti/launch"
        form = hidden_fields(elsewhere.get(to_platform))
        browser.post("/lti/launch", data=form, headers=CROSS_SITE, follow_redirects=True)
        assert TEACHER.name in browser.get("/account").text


def test_wrong_passwords_count_against_the_visitor_not_the_proxy(proxy):
    def guess(client, claimed):
        form = {"email": "sam@example.edu", "password": "wrong"}
        return client.post("/sign-in", data=form, headers={"X-Forwarded-For": claimed}).status_code

    with proxy.client("127.0.0.2") as first, proxy.client("127.0.0.3") as second:
        assert [guess(first, f"192.0.2.{n}") for n in range(11)] == [422] * 10 + [429]
        assert guess(second, "127.0.0.2") == 422


def test_long_polls_and_uploads_get_through(site, proxy, owner):
    job = owner.post("/api/runs?wait=120", json={"source": "import time; time.sleep(1); print(7)"})
    assert job.json()["report"]["stdout"] == "7\n"
    wait = owner.get("/api/openapi.json").json()["paths"]["/api/status"]["get"]["parameters"][0]
    assert int(re.search(r"proxy_read_timeout (\d+)s", SERVERS)[1]) > wait["schema"]["maximum"]

    rows = b"n,word\n" + b"1,sample\n" * 300_000  # nginx's own limit is 1 MB
    assert owner.put("/api/author/uploads/data/big.csv", content=rows).json() == {"table": "big"}
    too_large = owner.post("/api/runs", json={"source": "#" * 1_500_000})
    assert (too_large.status_code, "nginx" in too_large.text) == (413, False)


def test_the_status_page_names_a_proxy_that_is_not_believed(start_site, tmp_path, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "192.0.2.1")
    site = start_site(allowed_hosts=[NAME])
    with running_proxy(tmp_path / "nginx", site.url) as proxy, proxy.client("127.0.0.2") as client:
        page = client.get(f"/sign-in/{site.services.owner_link.secret}") and client.get("/status")
    assert "The proxy at 127.0.0.1 is not trusted" in page.text
