"""Single sign-on, against a real OpenID Connect provider on loopback."""

import httpx
import pytest
from oidc_provider_mock import User as Person
from oidc_provider_mock import run_server_in_thread

from app.classes import claims, classrooms, roster
from app.db.class_tables import Classroom, Enrolment
from app.db.tables import User
from app.web.middleware import COOKIE
from tests.lms.school import owner_token

ADDRESS = "sam@example.edu"
PEOPLE = [
    Person(sub="sam", claims={"name": "Sam Sample", "email": ADDRESS, "email_verified": True}),
    Person(sub="claimant", claims={"name": "Not Sam", "email": ADDRESS, "email_verified": False}),
]


@pytest.fixture(scope="module")
def settings():
    with run_server_in_thread(require_nonce=True, user_claims=PEOPLE) as server:
        issuer = f"http://localhost:{server.server_port}"
        yield {
            "issuer": issuer,
            "client_id": "forge",
            "client_secret": "sample",
            "name": "Sample U",
        }


def callback_for(client, **answer):
    to_provider = httpx.URL(client.get("/sso", params={"next": "/playground"}).headers["location"])
    assert to_provider.params["code_challenge_method"] == "S256"
    return client.post(to_provider, data=answer).headers["location"]


def sign_in(client, subject):
    answer = client.get(callback_for(client, sub=subject))
    return client.get("/lti/signed-in").json(), answer


def keep_a_seat(site):
    with site.services.database.begin() as session:
        session.add(teacher := User(role="instructor"))
        session.flush()
        member = classrooms.create(session, teacher, classrooms.ClassSettings("Sample", "UTC"))
        return roster.enrol(session, member.classroom, roster.Person("Sam", ADDRESS))


def test_by_default_only_a_verified_address_on_a_roster_gets_an_account(start_site, settings):
    site = start_site(sso=settings)
    nobody, refusal = sign_in(site.client(), "sam")
    assert (nobody, "Use a join code or an invitation" in refusal.text) == (None, True)
    keep_a_seat(site)
    assert sign_in(site.client(), "claimant")[0] is None
    assert sign_in(site.client(), "sam")[0] is not None


def test_only_a_verified_address_takes_a_seat(start_site, settings):
    site = start_site(sso=settings | {"email_domains": ["*"]})
    seat = keep_a_seat(site)
    assert "Sign in with Sample U" in site.client().get("/sign-in").text
    claimant, _ = sign_in(site.client(), "claimant")
    sam, answer = sign_in(site.client(), "sam")
    assert answer.headers["location"] == "/playground"
    assert sign_in(site.client(), "sam")[0] == sam != claimant
    with site.services.database() as session:
        assert session.get(Enrolment, seat.id).user_id == sam
        assert session.get(User, claimant).email is None


def test_an_account_is_linked_from_inside_it_and_never_by_its_address(start_site, settings):
    site = start_site(sso=settings | {"email_domains": ["*"]})
    owner = site.client()
    owner.cookies.set(COOKIE, owner_token(site), "127.0.0.1")
    owner.post("/account", data={"name": "Sam", "email": ADDRESS})
    assert sign_in(site.client(), "claimant")[0] != 1
    nobody, refusal = sign_in(site.client(), "sam")
    assert (nobody, "already has an account here" in refusal.text) == (None, True)
    assert sign_in(owner, "sam")[0] == sign_in(site.client(), "sam")[0] == 1


def test_a_verified_address_confirms_a_seat_from_the_join_code(start_site, settings):
    site = start_site(sso=settings)
    seat, client = keep_a_seat(site), site.client()
    with site.services.database.begin() as session:
        session.delete(seat)
        code = session.get(Classroom, 1).join_code
    client.post(f"/join/{code}", data={"name": "Sam", "email": ADDRESS, "password": "long enough"})
    for subject, left in (("claimant", 1), ("sam", 0)):
        sign_in(client, subject)
        with site.services.database() as session:
            assert len(session.execute(claims.unconfirmed(1)).all()) == left


def test_a_sign_in_works_once_in_its_own_browser_and_for_the_allowed_domains(start_site, settings):
    site = start_site(sso=settings | {"email_domains": ["Example.edu"]})
    client = site.client()
    assert "another browser" in site.client().get(callback_for(client, sub="sam")).text
    assert "access_denied" in client.get(callback_for(client, action="deny")).text
    assert "verified addresses at example.edu" in sign_in(client, "claimant")[1].text
    callback = callback_for(client, sub="sam")
    assert [client.get(callback).status_code for _ in range(2)] == [303, 403]
