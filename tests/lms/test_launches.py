"""LTI launches, Deep Linking and roster sync, against a platform that we did not write."""

import jwt
import pytest
from sqlalchemy import func, select, update

from app.accounts import passwords
from app.classes import claims, joining
from app.db.class_tables import Assignment, Classroom
from app.db.tables import User
from app.lms import signatures
from app.lms.lti.messages import Participant
from tests.lms.campus import CLAIM, ROLE, Visit, key_pair
from tests.lms.school import CROSS_SITE, TEACHER, hidden_fields

SAM = Visit(email="sam@example.edu")


def count_users(school):
    with school.database() as session:
        return session.scalar(select(func.count(User.id)))


def member(user, role="Learner", **more):
    return {"user_id": user, "roles": [f"{ROLE}#{role}"], "name": user.title(), **more}


def test_first_launches_make_the_class_the_accounts_and_the_roles(school):
    lesson = school.site.services.course.lessons[0].id
    teacher, answer = school.launch(TEACHER)
    assert answer.headers["location"] == "/classes/1"
    roster = "Name,Email,Section\nSam Listed,sam@example.edu,Lab 2\n"
    teacher.post(
        "/api/uploads/classes/1/roster", params={"choices": '{"apply": true}'}, content=roster
    )
    for _ in range(2):
        learner, answer = school.launch(SAM, custom={"lesson": lesson})
    assert answer.headers["location"] == f"/lessons/{lesson}"
    school.launch(Visit("private", name=None))
    seats = school.seats()
    assert [seat.role for seat in seats.values()] == ["instructor", "learner", "learner"]
    assert seats["Sam Sample"].section == "Lab 2"
    assert count_users(school) == 4
    assert learner.get("/classes/1/gradebook").status_code == 403
    assert teacher.get("/classes/1/gradebook").status_code == 200
    assert teacher.get("/author").status_code == 403


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"], "assistant"),
        (
            [
                "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
                f"{ROLE}#Learner",
            ],
            "learner",
        ),
        (["Instructor"], "instructor"),
        ([f"{ROLE}#Mentor"], None),
    ],
)
def test_only_roles_in_the_course_count(roles, role):
    assert Participant.model_validate({"user_id": 7, "roles": roles, "name": None}).role == role


def test_a_launch_that_is_not_right_signs_nobody_in(school):
    def refusal(form, headers):
        answer = school.site.client(verify=False).post("/lti/launch", data=form, headers=headers)
        assert "spark_forge" not in answer.headers.get("set-cookie", "")
        return answer.status_code, answer.text

    def resigned(key, algorithm="RS256", **claims):
        form, headers = school.signed(SAM)
        payload = jwt.decode(form["id_token"], options={"verify_signature": False}) | claims
        kid = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
        return form | {"id_token": jwt.encode(payload, key, algorithm, kid)}, headers

    used = school.signed(TEACHER)
    assert school.site.client().post("/lti/launch", data=used[0], headers=used[1]).is_redirect
    fresh, own = school.signed(TEACHER), key_pair("first")[1]
    for reason, launch in [
        ("already been used", used),
        ("nonce", (fresh[0] | {"id_token": used[0]["id_token"]}, fresh[1])),
        ("has expired", school.signed(Visit(lifetime=-300))),
        ("not signed", resigned(key_pair("other")[1])),
        ("not signed", resigned(None, "none")),
        ("not signed", resigned("s" * 32, "HS256")),
        ("aud", resigned(own, aud="another-tool")),
        ("iss", resigned(own, iss="https://other.example.edu")),
        ("deployment id “9”", resigned(own, **{f"{CLAIM}deployment_id": "9"})),
        ("Only the staff", school.signed(Visit(picking=True))),
    ]:
        status, text = refusal(*launch)
        assert (status, reason in text) == (403, True), reason
    assert "new window" in refusal(school.signed(SAM)[0], CROSS_SITE)[1]  # in another browser
    assert count_users(school) == 2
    assert (
        school.owner.post("/lti/window", data={"ticket": "x"}, headers=CROSS_SITE).status_code
        == 403
    )


def test_either_side_can_change_its_key(school, monkeypatch):
    school.launch(TEACHER)
    school.campus.use_key("other")
    assert school.launch(SAM)[1].status_code == 403  # too soon to fetch the keys again
    monkeypatch.setattr(signatures, "REFETCH_SECONDS", 0)
    assert school.launch(SAM)[1].is_redirect
    (old,) = school.owner.get("/lti/keys").json()["keys"]
    school.owner.post("/platforms/new-key")
    new, kept = school.owner.get("/lti/keys").json()["keys"]
    assert kept == old != new
    assert "d" not in new


def test_an_account_with_that_address_is_linked_only_by_its_password(school):
    with school.database.begin() as session:
        hashed = passwords.hash_of("a long password")
        session.add(local := User(role="learner", email=SAM.email, password_hash=hashed))
    stranger, asked = school.launch(SAM, user="stranger", name="Not Sam")
    stranger.post("/lti/account", data=hidden_fields(asked))
    assert stranger.get("/lti/signed-in").json() not in (None, local.id)
    client, asked = school.launch(SAM)
    wrong = client.post("/lti/account", data=hidden_fields(asked) | {"password": "guess"})
    assert "password is wrong" in wrong.text
    client.post("/lti/account", data=hidden_fields(asked) | {"password": "a long password"})
    assert school.launch(SAM)[0].get("/lti/signed-in").json() == local.id


def test_a_launch_settles_an_address_that_was_typed_with_the_join_code(school):
    school.launch(TEACHER)
    hashed = passwords.hash_of("a long password")
    with school.database.begin() as session:
        for name, email in (("Not Sam", SAM.email), ("Al", "al@example.edu")):
            session.add(user := User(role="learner", name=name, email=email, password_hash=hashed))
            session.flush()
            joining.join(session, session.get(Classroom, 1), user)
    for visit, password in ((SAM, ""), (Visit("al", name="Al", email=email), "a long password")):
        client, asked = school.launch(visit)
        client.post("/lti/account", data=hidden_fields(asked) | {"password": password})
    seats = school.seats()
    assert [seats[x].email for x in ("Not Sam", "Sam Sample", "Al")] == [None, SAM.email, email]
    assert seats["Al"].user_id == user.id
    with school.database() as session:
        assert [x.name for x in session.scalars(claims.unconfirmed(1))] == ["Not Sam"]


def test_picked_content_launches_even_from_a_class_that_was_made_here(school):
    school.owner.post("/classes", data={"title": "Made here", "time_zone": "UTC"})
    assignment = school.assign()
    made = school.owner.post("/classes/1/platform/code")
    teacher, _ = school.launch(TEACHER)
    code = made.text.split('value="')[-1].partition('"')[0]
    assert teacher.post("/classes/2/platform/move", data={"code": code}).is_redirect
    teacher, answer = school.launch(TEACHER, picking=True)
    assert school.owner.get(answer.headers["location"]).status_code == 404
    reply = teacher.post(answer.headers["location"], data={"item": [f"assignment:{assignment.id}"]})
    teacher.post(f"{school.campus.url}/picked", data=hidden_fields(reply))
    (item,) = school.campus.picked
    assert item["lineItem"]["scoreMaximum"] == 10
    assert "submission" not in item  # no due date there, since the penalty is ours
    assert school.campus.reply["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque-1"
    assert school.campus.reply[f"{CLAIM}deployment_id"] == "deployment-1"
    landed = school.launch(SAM, custom=item["custom"])[1]
    assert landed.headers["location"] == f"/classes/1/assignments/{assignment.id}"
    elsewhere = school.launch(SAM, custom=item["custom"], context="course-2")[1]
    assert "has no assignment “Joins”" in elsewhere.text
    with school.database.begin() as session:
        session.execute(update(Assignment).values(opens_at=assignment.due_at))
    assert school.launch(SAM, custom=item["custom"])[1].headers["location"] == "/classes/1"


def test_a_sync_reads_every_page_and_drops_only_on_a_whole_list(school):
    teacher, _ = school.launch(TEACHER)
    campus = school.campus
    campus.members = [
        member("tess", "Instructor"),
        *map(member, ("al", "bo", "cy")),
        member("di", status="Inactive"),
    ]
    for _ in range(2):
        assert teacher.post("/classes/1/platform/sync").is_redirect
    assert list(school.seats()) == ["Tess", "Al", "Bo", "Cy"]
    school.launch(Visit("cy", name="Cy"))
    assert school.seats()["Cy"].user_id
    del campus.members[1]
    answers = iter([None, ("", 503)])
    campus.before_service = lambda: next(answers, None)
    assert "answered 503" in teacher.post("/classes/1/platform/sync").text
    assert all(seat.active for seat in school.seats().values())
    teacher.post("/classes/1/platform/sync")
    assert [name for name, seat in school.seats().items() if not seat.active] == ["Al"]


def test_only_a_registered_platform_may_frame_a_page(school):
    def policy(**headers):
        return school.owner.get("/", headers=headers).headers["content-security-policy"]

    assert policy().endswith("frame-ancestors 'none'")
    assert policy(**{"Sec-Fetch-Dest": "iframe"}).endswith(f"frame-ancestors {school.campus.url}")
    for origins in ("https://a.example.edu;script-src", "http://lms.example.edu"):
        refused = school.owner.post(
            "/platforms/1", data=school.campus.form() | {"origins": origins}
        )
        assert "is not an https:// address" in refused.text
    school.launch(TEACHER)
    school.owner.post("/platforms/1/delete")
    assert policy(**{"Sec-Fetch-Dest": "iframe"}).endswith("frame-ancestors 'none'")
    assert school.seats()
