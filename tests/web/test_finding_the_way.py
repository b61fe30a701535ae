"""The reference, search, bookmarks and review over HTTP."""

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
