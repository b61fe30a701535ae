"""Editing and publishing over HTTP, and edits to the folder of a running server."""

import io
import re
import time
import zipfile

import pytest
from sqlalchemy import select

from app.authoring.uploads import MOST_UPLOAD_MB
from app.db.tables import Submission
from app.resources import BUNDLE_ROOT
from app.web.routes import authoring, authoring_pages
from tests.web.running_site import post_job

ID = "count-the-sales"
TASK, STARTER, SOLUTION = (f"exercises/{ID}/{x}" for x in ("task.md", "starter.py", "solution.py"))
API = "/api/author"


def sign_in(site):
    client = site.client()
    client.get(f"/sign-in/{site.services.owner_link.secret}")
    return client


@pytest.fixture
def site(start_site, started):
    return start_site(course=started.load(), course_dir=started.root)


@pytest.fixture
def owner(site):
    client = sign_in(site)
    assert client.get("/author").status_code == 200
    return client


def save(owner, name, text):
    digest = owner.get(f"{API}/files/{name}").json().get("digest")
    return owner.put(f"{API}/files/{name}", json={"text": text, "digest": digest})


def publish(owner):
    return review(owner, publish=True)


def review(owner, **request):
    status = owner.post(f"{API}/check", json=request).json()
    while not status["finished"]:
        status = owner.get(f"{API}/check").json()
    return status


def zipped(files):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return sink.getvalue()


def test_all_of_it_is_the_owners_alone(site):
    guest = site.client()
    routes = (*authoring.router.routes, *authoring_pages.router.routes)
    requests = [(method, route.path_format) for route in routes for method in route.methods]
    requests += [("GET", f"/exercises/{ID}.draft"), ("POST", f"/api/exercises/{ID}.draft/solution")]
    assert {guest.request(*request).status_code for request in requests} == {403}


def test_only_a_draft_that_passes_is_published(site, owner, started):
    starter = (started.root / STARTER).read_text()
    save(owner, TASK, "Fresh words.")
    save(owner, STARTER, (started.root / SOLUTION).read_text())
    status = publish(owner)
    assert (status["published"], status["findings"]["problems"][0]["file"]) == (False, STARTER)
    assert "Fresh words." in owner.get(f"/exercises/{ID}.draft").text
    assert "Fresh words." not in site.client().get(f"/exercises/{ID}").text

    save(owner, STARTER, starter)
    status = publish(owner)
    assert status["published"]
    assert (status["findings"]["lessons"], status["findings"]["exercises"]) == (0, 1)
    assert "Fresh words." in site.client().get(f"/exercises/{ID}").text
    assert (started.root / TASK).read_text() == "Fresh words."
    assert site.services.studio.draft.changes() == []


def test_an_edit_that_breaks_a_link_elsewhere_is_not_published(owner, started):
    lesson = "lessons/01-first-steps.md"
    started.write(
        "lessons/02-more.md", "# More\n\n> 1 minute. M.\n\n[Back](01-first-steps.md#try-it)"
    )
    save(owner, lesson, "# First\n\n> 1 minute. F.\n\n## Renamed\n")
    status = publish(owner)
    [problem] = status["findings"]["problems"]
    assert (status["published"], problem["file"]) == (False, "lessons/02-more.md")


def test_the_overview_shows_all_that_publishing_would_change(owner):
    owner.delete(f"{API}/files/exercises/{ID}")
    save(owner, "files/notes.txt", "Notes.")
    page = owner.get("/author").text
    assert re.search(f"{ID}</s>.*Deleted once you publish", page)
    assert re.search(r"Shared files</a>\s*<span[^>]*>Not published", page)


def test_the_built_in_course_is_published_as_a_copy(start_site):
    site = start_site()
    owner = sign_in(site)
    owner.post(f"{API}/lessons", json={"id": "mine"})
    assert publish(owner)["published"]
    assert site.client().get("/lessons/mine").status_code == 200
    assert not list(BUNDLE_ROOT.glob("lessons/*-mine.md"))
    assert site.services.studio.draft.changes() == []

    assert "Go back to the built-in course" in owner.get("/author").text
    owner.put(f"{API}/draft/built-in")
    assert publish(owner)["published"]
    assert site.client().get("/lessons/mine").status_code == 404
    assert "Go back to the built-in course" not in owner.get("/author").text


def test_an_edit_made_elsewhere_is_never_overwritten(owner, started):
    stale = owner.get(f"{API}/files/{TASK}").json()
    started.write(TASK, "From git.")
    assert "changed elsewhere" in owner.put(f"{API}/files/{TASK}", json=stale).text
    assert owner.get(f"{API}/files/{TASK}").json()["text"] == "From git."
    save(owner, TASK, "From the browser.")
    started.write(TASK, "From git again.")
    assert "edited both here and in the course folder" in publish(owner)["failure"]
    assert (started.root / TASK).read_text() == "From git again."


def test_edits_on_disk_go_live_unless_they_are_broken(site, owner, started):
    learner, url = site.client(), f"/api/exercises/{ID}/submissions"
    answer = "result = sales"  # has no steps to label
    before = post_job(learner, url, answer)
    old = site.services.course.exercises[ID].version

    started.write(SOLUTION, "result = (")
    site.services.studio.live.source.catch_up()
    assert site.services.course.exercises[ID].version == old
    assert "broken edit" in owner.get("/").text
    assert "broken edit" not in learner.get("/").text

    started.write(
        "datasets/extra.toml", 'rows.empty = true\ncolumns = [{ name = "a", type = "int" }]'
    )
    started.write(SOLUTION, answer)
    for _ in range(600):
        learner.get("/")
        if site.services.course.exercises[ID].version != old:
            break
        time.sleep(0.1)
    assert post_job(learner, "/api/runs", "print(extra.count())")["report"]["stdout"] == "0\n"
    after = post_job(learner, url, answer)
    assert (before["report"]["verdict"], after["report"]["verdict"]) == ("failed", "passed")
    assert learner.get(f"/api/submissions/{before['id']}").json()["report"] == before["report"]
    with site.services.database() as session:
        versions = session.scalars(
            select(Submission.exercise_version).order_by("accepted_at")
        ).all()
    assert versions == [old, site.services.course.exercises[ID].version]


def test_a_draft_lesson_runs_on_the_drafts_tables(site, owner):
    owner.put(f"{API}/uploads/data/pets.csv", content="id\n1\n2\n")
    owner.post(f"{API}/datasets", json={"data": {"file": "pets.csv", "table": "pets"}})
    assert f"exercise-{ID}.draft" in owner.get("/lessons/first-steps.draft").text
    assert post_job(owner, "/api/runs", "print(pets.count())")["report"]["verdict"] == "error"
    owner.headers["referer"] = f"{site.url}/lessons/first-steps.draft"
    assert post_job(owner, "/api/runs", "print(pets.count())")["report"]["stdout"] == "2\n"


def test_an_export_comes_back_as_the_same_course(site, owner):
    with zipfile.ZipFile(io.BytesIO(owner.get("/author/course.zip").content)) as exported:
        files = {f"mine/{name}": exported.read(name) for name in exported.namelist()}
    draft = site.services.studio.draft
    owner.post(f"{API}/lessons", json={"id": "later"})
    owner.delete(f"{API}/files/exercises/{ID}")
    assert not draft.read().course.exercises
    content = zipped(files | {"mine/.git/config": "", "__MACOSX/mine/._course.toml": ""})
    assert owner.put(f"{API}/uploads/course", content=content).status_code == 204
    course = draft.read().whole()
    assert course.lessons == site.services.course.lessons
    assert course.exercises[ID].version == site.services.course.exercises[ID].version


def test_nothing_is_written_outside_the_draft(site, owner, tmp_path):
    link = zipfile.ZipInfo("lessons/escaped")
    link.external_attr = 0o120777 << 16
    for name in ("../escaped", "lessons/../../escaped", "..\\escaped", f"{tmp_path}/escaped", link):
        content = zipped({"course.toml": "", name: "x"})
        assert "outside the course" in owner.put(f"{API}/uploads/course", content=content).text
    for name in ("lessons/%2e%2e/%2e%2e/escaped", f"{tmp_path}/escaped", "escaped", "lessons/a%00"):
        assert owner.put(f"{API}/files/{name}", json={"text": "x"}).status_code == 422
    assert owner.post(f"{API}/exercises", json={"id": "../escaped"}).status_code == 422
    assert not list(tmp_path.rglob("escaped*"))
    assert site.services.studio.draft.changes() == []


def test_uploads_have_limits(site, owner, monkeypatch):
    megabyte, url = b"1\n" * 2**19, f"{API}/uploads/data/big.csv"
    assert owner.put(url, content=megabyte * 3).status_code == 200
    assert owner.put(url, content=(megabyte for _ in range(MOST_UPLOAD_MB + 1))).status_code == 413
    assert "upload is gone" in owner.post(f"{API}/schema", json={"file": "big.csv"}).text
    monkeypatch.setattr("app.authoring.archive.MOST_UNPACKED_MB", 1)
    content = zipped({"course.toml": megabyte * 2})
    assert "at most" in owner.put(f"{API}/uploads/course", content=content).text
    assert "not a zip" in owner.put(f"{API}/uploads/course", content=b"text").text
