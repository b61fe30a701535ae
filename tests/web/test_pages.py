import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import unescape
from pathlib import Path

from app.content.models import Check
from app.web.vocabulary import vocabulary
from tests.web.running_site import EXERCISE, EXERCISE_API, LESSON


def without_nonce(response):
    return re.sub(r'nonce="[^"]*"', "", response.text)


def test_every_page_is_served_and_loads_nothing_from_another_host(client, course):
    lessons = [f"/lessons/{lesson.id}" for lesson in course.lessons]
    for path in ("/", "/playground", *lessons, *(f"/exercises/{x}" for x in course.exercises)):
        page = client.get(path)
        assert page.status_code == 200, path
        for address in re.findall(r'<(?:script|link|img)[^>]* (?:src|href)="([^"]*)"', page.text):
            assert address.startswith("/static/")


def test_an_unknown_address_gets_a_page_or_json_as_fits(client):
    assert "There is no such lesson." in client.get("/lessons/missing").text
    response = client.post("/api/exercises/missing/runs", json={"source": ""})
    assert (response.status_code, response.json()) == (
        404,
        {"detail": "There is no such exercise."},
    )


def test_a_fault_of_ours_gets_a_sentence_and_not_its_details(site, monkeypatch):
    def fail(*_):
        raise RuntimeError("inner workings")

    monkeypatch.setattr("app.web.routes.pages.course_progress", fail)
    page = site.client().get("/")
    assert page.status_code == 500
    assert "Something went wrong on our side." in page.text
    assert "inner workings" not in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]


def test_an_exercise_leads_on_through_its_lesson_and_back_from_signing_in(client, course):
    def links(exercise_id):
        page = client.get(f"/exercises/{exercise_id}").text
        assert f'href="/sign-in?next=/exercises/{exercise_id}"' in page
        return re.findall(r'href="([^"]*)" rel="(?:prev|next)"', page)

    first, second, third, last = course.lessons[1].exercise_ids
    assert links(first) == [f"/exercises/{second}"]
    assert links(last) == [f"/exercises/{third}", f"/lessons/{LESSON}#exercise-{last}"]


def test_a_lesson_page_is_the_same_whatever_its_answers_and_solutions_are(start_site, course):
    def other_answers(block):
        if not isinstance(block, Check):
            return block
        flipped = (replace(o, correct=not o.correct, explanation_html="") for o in block.options)
        return replace(block, options=tuple(flipped))

    def other_secrets(exercise):
        cases = tuple(replace(case, rows={}) for case in exercise.hidden_cases)
        return replace(exercise, solutions={}, hidden_cases=cases)

    twin = replace(
        course,
        lessons=tuple(
            replace(x, blocks=tuple(map(other_answers, x.blocks))) for x in course.lessons
        ),
        exercises={key: other_secrets(exercise) for key, exercise in course.exercises.items()},
    )
    course_pages = []
    for variant in (course, twin):
        client = start_site(course=variant).client()
        client.get("/api/status", params={"wait": 120})
        course_pages.append(without_nonce(client.get(f"/lessons/{LESSON}")))
    assert course_pages[0] == course_pages[1]


def test_a_check_is_graded_on_the_server_and_counts_as_progress(client):
    url = f"/api/lessons/{LESSON}/checks/count-the-stages"
    assert client.post(url, json={"chosen": [9]}).status_code == 422
    assert client.post(url, json={"chosen": [0]}).json()["correct"] is False
    assert re.search(r"\b0 of \d+ checks", client.get("/").text)
    assert client.post(url, json={"chosen": [1]}).json()["correct"] is True
    assert re.search(r"\b1 of \d+ checks", client.get("/").text)


def test_a_whole_class_can_answer_a_check_at_once(client):
    def answer(number):
        cookie = {"Cookie": f"spark_forge={number:043}"}
        url = f"/api/lessons/{LESSON}/checks/count-the-stages"
        return client.post(url, json={"chosen": [1]}, headers=cookie).status_code

    with ThreadPoolExecutor(100) as threads:
        assert set(threads.map(answer, range(300))) == {200}


def test_a_draft_comes_back_as_text_and_only_to_its_author(site, client):
    client.put(f"{EXERCISE_API}/draft", json={"source": "'></div><b>my draft"})
    page = client.get(f"/exercises/{EXERCISE}").text
    assert "my draft" in unescape(page)
    assert "<b>my draft" not in page
    assert "my draft" not in site.client().get(f"/exercises/{EXERCISE}").text


def test_snippets_belong_to_their_author(site, client):
    client.post("/api/snippets", json={"name": " Totals ", "source": "SELECT 1", "language": "sql"})
    [snippet] = client.get("/api/snippets").json()
    assert (snippet["name"], snippet["source"]) == ("Totals", "SELECT 1")
    other = site.client()
    assert other.delete(f"/api/snippets/{snippet['id']}").status_code == 404
    assert other.get("/api/snippets").json() == []
    assert client.delete(f"/api/snippets/{snippet['id']}").status_code == 204
    assert client.get("/api/snippets").json() == []


def test_completions_are_pysparks_public_names():
    names = {group: {word.name for word in words} for group, words in vocabulary().items()}
    assert {"withColumn", "groupBy", "where", "columns"} <= names["frame"]
    assert {"col", "explode_outer", "udf", "pandas_udf"} <= names["functions"]
    assert not {"overload", "get_active_spark_context"} & names["functions"]
    assert {"alias", "isNull"} <= names["column"]
    assert "partitionBy" in names["window"]


def test_every_api_route_is_in_the_manual(client):
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "web.md").read_text() + (docs / "classes.md").read_text()
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        for method in methods:
            assert f"`{method.upper()} {re.sub(r'{[a-z_]+}', '{id}', path)}`" in manual
