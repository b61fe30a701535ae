import re
from datetime import timedelta

from sqlalchemy import select, update

from app.db.account_tables import Link, Throttle
from app.db.class_tables import Enrolment
from app.db.grade_tables import Attempt
from app.db.tables import Submission, User, now
from tests.web.running_site import EXERCISE_API

NEWCOMER = {"name": "Sample Zoë", "email": "Zoe@Sample.invalid ", "password": "pässword enough"}


def secret_in(response):
    assert response.status_code == 200, response.text
    return re.search(r'<input readonly value="([^"]+)"', response.text)[1]


def signed_in(client):
    return client.get("/account").status_code == 200


def press(client, page, words):
    """Posts just what the form with that button holds."""
    forms = re.findall(r"<form .*?</form>", client.get(page).text, re.DOTALL)
    form = next(each for each in forms if words in each)
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))
    return client.post(re.search(r'action="(.*?)"', form)[1], data=fields)


def test_a_guest_keeps_their_work_and_can_revoke_a_sign_in(site, client):
    client.put(f"{EXERCISE_API}/draft", json={"source": "my_own_draft"})
    planted = site.client(cookies=dict(client.cookies))
    assert client.post("/sign-up", data=NEWCOMER | {"password": "short"}).status_code == 422
    assert client.post("/sign-up", data=NEWCOMER).status_code == 303
    assert not signed_in(planted)
    assert site.client().post("/sign-up", data=NEWCOMER).status_code == 409

    phone = site.client()
    typed = {"email": "zoe@sample.invalid", "password": "pa\u0308ssword enough"}
    entered = phone.post("/sign-in", data=typed | {"next": "//elsewhere.example"})
    assert entered.headers["location"] == "/classes"
    assert "my_own_draft" in phone.get(EXERCISE_API.removeprefix("/api")).text
    exported = phone.get("/account/data.json")
    assert exported.json()["drafts"][0]["source"] == "my_own_draft"
    assert "argon2" not in exported.text
    with site.services.database() as session:
        assert session.scalars(select(User.password_hash)).one().startswith("$argon2id$")

    client.post(re.search(r"/account/sign-ins/\w+/revoke", client.get("/account").text)[0])
    assert (signed_in(client), signed_in(phone)) == (True, False)


def test_wrong_passwords_are_limited_across_restarts(start_site):
    site = start_site()
    site.client().post("/sign-up", data=NEWCOMER)
    guesser, wrong = site.client(), NEWCOMER | {"password": "wrong"}
    assert [guesser.post("/sign-in", data=wrong).status_code for _ in range(11)] == [422] * 10 + [
        429
    ]
    site.stop()
    site = start_site()
    assert site.client().post("/sign-in", data=NEWCOMER).status_code == 429
    with site.services.database.begin() as session:
        session.execute(update(Throttle).values(ends_at=now() - timedelta(seconds=1)))
    assert site.client().post("/sign-in", data=NEWCOMER).status_code == 303


def test_a_reset_link_works_once_and_signs_everything_else_out(site, term):
    learner, instructor = term.client(site, "learner"), term.client(site, "instructor")
    token = secret_in(learner.post("/account/tokens", data={"name": "mine", "scopes": "grades"}))
    link = secret_in(instructor.post(f"{term.home}/people/{term.seats['learner'].id}/reset"))
    fresh = site.client()
    assert fresh.post(link, data=NEWCOMER).status_code == 303
    assert (signed_in(fresh), signed_in(learner)) == (True, False)
    assert (
        fresh.get("/api/classes", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    )
    assert site.client().post(link, data=NEWCOMER).status_code == 403
    change = {"current": "not this one", "password": "another password"}
    assert fresh.post("/account/password", data=change).status_code == 422


def test_an_instructor_cannot_reset_an_account_that_reaches_further(site, term):
    term.add("colleague", site_role="instructor")
    reset = f"{term.home}/people/{term.seats['colleague'].id}/reset"
    assert term.client(site, "instructor").post(reset).status_code == 403


def test_an_invitation_gives_its_seat_once_and_expires(site, term):
    instructor = term.client(site, "instructor")
    person = {"name": "Sample helper", "role": "assistant"}
    link = secret_in(instructor.post(f"{term.home}/people", data=person))
    assert term.client(site, "learner").post(link).status_code == 409
    helper = site.client()
    assert helper.post(link, data=NEWCOMER).status_code == 303
    assert helper.get(f"{term.home}/gradebook").status_code == 200
    assert site.client().get(link).status_code == 403

    instructor.post(f"{term.home}/people", data={"name": "Sample absentee"})
    link = re.search(r"http\S+", instructor.post(f"{term.home}/invitations.csv").text)[0]
    assert site.client().get(link).status_code == 200
    with site.services.database.begin() as session:
        session.execute(update(Link).values(expires_at=now()))
    assert site.client().get(link).status_code == 403


def test_the_join_code_takes_a_listed_seat_only_once_an_instructor_confirms(site, term, client):
    instructor, email = term.client(site, "instructor"), "zoe@sample.invalid"
    instructor.post(f"{term.home}/people", data={"name": "From the roster", "email": email})
    code = term.member.classroom.join_code
    typed = client.post("/join", data={"code": f" {code[:4]}-{code[4:].lower()}"})

    def claims():
        return re.findall(r'name="claim" value="(.*?)"', instructor.get(f"{term.home}/people").text)

    for accept, status in (("false", 404), ("true", 200)):
        asked = client.post(typed.headers["location"], data=NEWCOMER, follow_redirects=True)
        assert "once an instructor has confirmed" in asked.text
        instructor.post(f"{term.home}/invitations.csv")
        assert "until you confirm" in instructor.get(term.home).text
        claim = claims()[0]
        instructor.post(f"{term.home}/claims", data={"claim": f"{claim}0", "accept": "true"})
        assert client.get(term.home).status_code == 404
        instructor.post(f"{term.home}/claims", data={"claim": claim, "accept": accept})
        assert (client.get(term.home).status_code, claims()) == (status, [])
    with site.services.database() as session:
        seat = session.scalars(select(Enrolment).filter_by(email=email)).one()
        assert seat.user_id == session.scalar(select(User.id).filter_by(email=email))


def test_someone_who_joins_by_code_works_at_once_and_staff_are_asked_to_check(site, term, client):
    instructor, people = term.client(site, "instructor"), f"{term.home}/people"
    client.post(f"/join/{term.member.classroom.join_code}", data=NEWCOMER)
    assert client.get(term.home).status_code == 200
    for page in (people, f"{term.home}/gradebook"):
        assert "1 learner joined by code" in instructor.get(page).text
    press(instructor, people, "Confirm")
    assert "joined by code" not in instructor.get(people).text


def test_the_join_code_cannot_ask_for_a_seat_on_the_staff(site, term, client):
    listed = {"name": "From the roster", "email": "zoe@sample.invalid", "role": "instructor"}
    term.client(site, "instructor").post(f"{term.home}/people", data=listed)
    assert client.post(f"/join/{term.member.classroom.join_code}", data=NEWCOMER).status_code == 403
    assert not signed_in(client)


def test_the_buttons_change_the_code_close_joining_and_change_a_role(site, term, client):
    term.add("owner", None, "owner")
    owner, page = term.client(site, "owner"), f"{term.home}/people"
    assert press(owner, page, "Make a new code").status_code == 303
    assert client.get(f"/join/{term.member.classroom.join_code}").status_code == 404
    press(owner, page, "Close joining")
    assert "Joining by code is closed" in owner.get(page).text
    press(owner, "/accounts?q=classmate", "Make instructor")
    assert term.client(site, "classmate").get("/author").status_code == 200


def test_someone_who_is_dropped_cannot_come_back_by_the_code(site, term):
    seat = f"{term.home}/people/{term.seats['learner'].id}"
    term.client(site, "instructor").post(seat, data={"name": "learner", "revision": 0})
    learner = term.client(site, "learner")
    assert learner.get(term.home).status_code == 404
    assert learner.post(f"/join/{term.member.classroom.join_code}").status_code == 403
    work = term.work(term.assign())
    assert f'href="{work}"' in term.client(site, "instructor").get(seat).text


def test_an_owner_who_starts_a_class_first_is_named_in_it_later(site, client):
    client.get(f"/sign-in/{site.services.owner_link.secret}")
    client.post("/classes", data={"title": "Mine", "time_zone": "UTC"})
    assert "Set the password" not in client.get("/account").text
    client.post("/account", data=NEWCOMER)
    assert "Set the password" in client.get("/account").text
    with site.services.database() as session:
        assert session.scalar(select(Enrolment.name)) == NEWCOMER["name"]


def test_the_owner_invites_an_instructor_and_deletes_an_account(site, term):
    term.add("owner", None, "owner")
    owner, invited = term.client(site, "owner"), term.client(site, "classmate")
    invited.post(secret_in(owner.post("/accounts/invitations")))
    assert invited.post("/classes", data={"title": "Mine", "time_zone": "UTC"}).status_code == 303

    homework = term.assign()
    term.settle(term.accept(homework), 1.0)
    term.adjust(homework, "classmate", override=4.0)
    for name, status in (("learner", 303), ("instructor", 303), ("owner", 422)):
        assert owner.post(f"/accounts/{term.users[name].id}/delete").status_code == status
    with site.services.database() as session:
        assert (
            not session.scalars(select(Submission)).all() + session.scalars(select(Attempt)).all()
        )
    assert "A deleted account" in owner.get(f"{term.home}/history").text
    assert term.score(homework, "classmate").points == 4
