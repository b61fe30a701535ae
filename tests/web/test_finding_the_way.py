"""The reference, search, bookmarks and review over HTTP."""

from datetime import timedelta

from sqlalchemy import select

from app.db.class_tables import Assignment, Classroom, Enrolment, Item
from app.db.grade_tables import Attempt
from app.db.tables import User, now
from tests.web.running_site import EXERCISE, EXERCISE_API, LESSON, RIGHT_ANSWER, post_job


def mislabel_the_grouping(client):
    job = post_job(client, f"{EXERCISE_API}/submissions", RIGHT_ANSWER, labels=["narrow"] * 3)
    return job, [
        f"/api/submissions/{job['id']}/steps/{x['key']}/review" for x in job["report"]["steps"]
    ]


def test_every_entry_has_a_page_and_is_on_the_index_and_the_sheet(client, course):
    index, sheet = client.get("/reference").text, client.get("/reference-sheet").text
    for name in course.reference:
        assert client.get(f"/reference/{name}").status_code == 200
        assert f'href="/reference/{name}"' in index
        assert f'href="/reference/{name}"' in sheet
    assert f'href="/exercises/{EXERCISE}"' in client.get("/reference/groupBy").text
    assert client.get("/reference/nope").status_code == 404


def test_a_query_stays_text_and_has_a_limit(client):
    assert "<b>" not in client.get("/search", params={"q": '"><b>zzz'}).text
    assert "<b>" not in client.get("/search", params={"q": "<b>shuffle"}).text
    assert "at most 200 characters" in client.get("/search", params={"q": "join " * 50}).text


def test_a_bookmark_is_its_readers_own(site, client):
    url = f"/api/lessons/{LESSON}/bookmark"
    assert client.put(url, json={"anchor": "nowhere"}).status_code == 422
    assert client.put(url, json={"anchor": "recap"}).status_code == 204
    assert f"/lessons/{LESSON}#recap" in client.get("/").text
    assert "#recap" not in site.client().get("/").text


def test_a_label_is_reviewed_by_its_learner_alone_and_changes_no_mark(site, client):
    job, (right, _, wrong) = mislabel_the_grouping(client)
    page = client.get("/review").text
    assert (wrong in page, right in page) == (True, False)
    assert "same key can sit" not in page
    other = site.client()
    assert other.post(wrong, json={"chosen": [0]}).status_code == 404
    assert "Nothing to review" in other.get("/review").text
    assert client.post(right, json={"chosen": []}).status_code == 404
    assert client.post(wrong, json={"chosen": [1]}).status_code == 422

    assert not client.post(wrong, json={"chosen": []}).json()["correct"]
    assert wrong in client.get("/review").text
    assert "same key can sit" in client.post(wrong, json={"chosen": [0]}).text
    assert "Nothing to review" in client.get("/review").text
    assert client.get(f"/api/submissions/{job['id']}").json()["report"] == job["report"]


def assign_to_the_only_user(site, submission_id, *keys):
    """An open assignment that releases nothing. The submission becomes an attempt at its first item."""
    opens, closes = now() - timedelta(days=1), now() + timedelta(days=1)
    with site.services.database.begin() as session:
        user = session.scalars(select(User)).one()
        user.role = "learner"
        session.add(classroom := Classroom(title="Class", time_zone="UTC"))
        session.flush()
        items = [Item(position=n, key=key, title=key, points=1) for n, key in enumerate(keys)]
        seat = Enrolment(class_id=classroom.id, user_id=user.id, name="Sam Sample")
        dates = {"opens_at": opens, "due_at": closes, "closes_at": closes}
        held = {f"{what}_release": "held" for what in ("feedback", "hints", "solutions")}
        terms = {"published": True, "late_percent": 0, "counts": "best", **dates, **held}
        session.add_all(
            [seat, Assignment(class_id=classroom.id, title="Week 1", items=items, **terms)]
        )
        session.flush()
        made = {"task_version": "", "accepted_at": now(), "state": "graded"}
        session.add(
            Attempt(item_id=items[0].id, enrolment_id=seat.id, submission_id=submission_id, **made)
        )


def test_nothing_here_tells_what_an_assignment_withholds(site, client):
    job, (right, _, wrong) = mislabel_the_grouping(client)
    client.post(f"/api/lessons/{LESSON}/checks/count-the-stages", json={"chosen": [0]})
    telling = {
        "/": "Best 90%",
        "/review": "2 questions",
        "/reference/groupBy": f"/exercises/{EXERCISE}",
        f"/lessons/{LESSON}": "Spark fuses narrow steps only",
    }
    assert [path for path, words in telling.items() if words not in client.get(path).text] == []
    assign_to_the_only_user(site, job["id"], EXERCISE, f"{LESSON}/count-the-stages")
    assert [path for path, words in telling.items() if words in client.get(path).text] == []
    assert "Nothing to review" in client.get("/review").text
    assert {client.post(url, json={"chosen": [0]}).status_code for url in (right, wrong)} == {409}
