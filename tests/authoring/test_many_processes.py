"""Processes that share a database, and nothing else."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from sqlalchemy import func, select, update

from app.authoring.draft import Draft
from app.authoring.live import open_live_course
from app.authoring.private_copy import copy_privately
from app.authoring.refusal import NotPossible
from app.authoring.review_log import SILENCE_MEANS_DEATH, Progress, ReviewLog
from app.content.loader import load_course
from app.content.problems import CourseError
from app.courses import contents
from app.courses.current import open_courses
from app.db.course_tables import Content, ContentPiece, CourseCheck
from app.db.tables import now
from app.settings import Settings
from app.web.application import open_services
from app.web.listener import address_of, listen
from app.web.server import serving_in_a_thread
from tests.authoring.test_studio import API, ID, SOLUTION, STARTER, TASK, publish, save, sign_in
from tests.db.fixtures import database
from tests.web.running_site import SLEEPER, Site

__all__ = ["database"]


@pytest.fixture
def stack(database):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack, database, tmp_path_factory):
    def serve(folder=None):
        settings = Settings(data_dir=tmp_path_factory.mktemp("web"), course_dir=folder)
        return stack.enter_context(open_live_course(settings, database))

    return serve


@pytest.fixture
def worker(stack, database, tmp_path):
    return stack.enter_context(open_courses(database, tmp_path / "worker"))


@pytest.fixture
def small_built_in(monkeypatch, started):
    for module in ("app.authoring.built_in", "app.courses.current"):
        monkeypatch.setattr(f"{module}.BUNDLE_ROOT", started.root)


def rewrite(draft, name, text):
    draft.save(name, text, draft.files().get(name))


def publish_unchecked(live):
    live.source.publish(live.record.read().draft_version)


def stored_bytes(database):
    with database() as session:
        return session.scalar(select(func.sum(func.length(ContentPiece.data))))


@pytest.mark.usefixtures("small_built_in")
def test_each_request_may_reach_another_web_process(stack, database, tmp_path, started, grader):
    def start(name):
        settings = Settings(data_dir=tmp_path / name)
        services = stack.enter_context(open_services(settings, started.load(), grader, database))
        listener = stack.enter_context(listen("127.0.0.1", 0))
        stack.enter_context(serving_in_a_thread(services, listener))
        return Site(address_of(listener), services, stack)

    one = sign_in(start("one"))
    other = start("other").client(cookies=one.cookies)
    one.put(f"{API}/uploads/data/pets.csv", content="id\n1\n2\n")
    added = other.post(f"{API}/datasets", json={"data": {"file": "pets.csv", "table": "pets"}})
    assert added.is_success
    save(one, TASK, "Fresh words.")
    assert "Fresh words." in other.get(f"/exercises/{ID}.draft").text
    assert "Fresh words." not in other.get(f"/exercises/{ID}").text

    status = one.post(f"{API}/check", json={"publish": True}).json()
    assert "already running" in other.post(f"{API}/check", json={}).text
    while not status["finished"]:
        status = other.get(f"{API}/check").json()
    assert status["published"]
    assert "Fresh words." in other.get(f"/exercises/{ID}").text

    save(other, STARTER, SLEEPER)
    one.post(f"{API}/check", json={})
    other.delete(f"{API}/check")
    assert one.get(f"{API}/check").json()["failure"] == "The check was cancelled."
    other.delete(f"{API}/draft")
    assert publish(one)["published"]

    for name in ("one", "other"):
        shutil.rmtree(tmp_path / name / "cache" / "contents")
    assert "Fresh words." in start("later").client().get(f"/exercises/{ID}").text


@pytest.mark.usefixtures("small_built_in")
def test_a_worker_has_each_version_as_soon_as_it_is_published(serve, worker):
    live = serve()
    draft, before = Draft(live), worker.live()
    for words in ("First.", "Second."):
        rewrite(draft, TASK, words)
        assert words in worker.on_trial().exercises[f"{ID}.draft"].task_html
        assert worker.live() is before
        publish_unchecked(live)
        before = worker.live()
        assert words in before.exercises[ID].task_html
    rewrite(draft, SOLUTION, "result = (")
    with pytest.raises(CourseError):
        worker.on_trial()


def test_a_worker_needs_no_course_folder(serve, worker, started):
    started.write("course.toml", 'title = "T"\nsummary = "S"\nfiles = "elsewhere/empty"')
    (started.root / "elsewhere/empty").mkdir(parents=True)
    started.write("elsewhere/pets.csv", "id\n1\n")
    started.write("elsewhere/notes.txt", "No part of the course.")
    columns = 'columns = [{ name = "id", type = "int" }]'
    started.write("datasets/pets.toml", f'rows = "../elsewhere/pets.csv"\n{columns}')
    live = serve(started.root)
    assert worker.live().playground.rows["pets"].to_pylist() == [{"id": 1}]
    assert "elsewhere/notes.txt" not in live.record.read().live

    started.write(TASK, "From git.")
    live.source.catch_up()
    good = worker.live()
    assert good.exercises[ID].version == load_course(started.root).exercises[ID].version
    started.write(SOLUTION, "result = (")
    live.source.catch_up()
    assert live.source.problems
    assert worker.live() is good
    with pytest.raises(CourseError):
        serve(started.root / "lessons")
    assert worker.live() is good


def test_a_publication_that_fails_part_way_changes_nothing(serve, worker, started, monkeypatch):
    live = serve(started.root)
    draft, before = Draft(live), worker.live()
    files = {x: x.read_bytes() for x in started.root.rglob("*") if x.is_file()}
    rewrite(draft, TASK, "Fresh words.")
    draft.remove("lessons")
    draft.add({"files/a/new.txt": "1", "files/last.txt": "2"})
    replace = Path.replace

    def fail_at_the_last(source, target):
        if source.name == "last.txt":
            raise OSError("No room")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_at_the_last)
        with pytest.raises(OSError, match="No room"):
            publish_unchecked(live)
    assert {x: x.read_bytes() for x in started.root.rglob("*") if x.is_file()} == files
    assert worker.live() is before
    publish_unchecked(live)
    assert (worker.live().lessons, draft.changes()) == ((), [])
    assert not (started.root / "lessons").exists()


def test_a_kill_at_any_step_of_a_publication_loses_nothing(
    database, started, tmp_path, monkeypatch
):
    def serve():
        settings = Settings(data_dir=tmp_path / "data", course_dir=started.root)
        return open_live_course(settings, database)

    def files():
        return {x: x.read_bytes() for x in started.root.rglob("*") if x.is_file()}

    def keep_what_a_kill_would_leave(source, target, replace=Path.replace):
        replace(source, target)
        remains.append(shutil.copytree(started.root, tmp_path / f"killed-{len(remains)}"))

    def start_from(remain):
        shutil.rmtree(started.root)
        shutil.copytree(remain, started.root)

    before, remains = files(), []
    with serve() as live, monkeypatch.context() as patch:
        draft = Draft(live)
        rewrite(draft, TASK, "Fresh words.")
        draft.remove("lessons")
        draft.add({"files/new.txt": "1"})
        changes = draft.changes()
        patch.setattr(Path, "replace", keep_what_a_kill_would_leave)
        # The database hears nothing of it, as after a kill.
        patch.setattr("app.authoring.followed_folder.make_live", Mock(side_effect=InterruptedError))
        with pytest.raises(InterruptedError):
            publish_unchecked(live)
    assert len(remains) == 5
    for remain in remains:
        start_from(remain)
        with serve() as live:
            assert (files(), Draft(live).changes()) == (before, changes)

    start_from(remains[-1])
    started.write(TASK, "Typed after the kill.")
    with serve():
        assert files() == before | {started.root / TASK: b"Typed after the kill."}


@pytest.mark.usefixtures("small_built_in")
@pytest.mark.parametrize("in_a_folder", [True, False])
def test_an_edit_made_after_the_check_stops_the_publication(serve, started, in_a_folder):
    live, other = (serve(started.root if in_a_folder else None) for _ in range(2))
    rewrite(Draft(live), TASK, "Checked.")
    checked = live.record.read().draft_version
    rewrite(Draft(other), SOLUTION, "result = sales")
    with pytest.raises(NotPossible, match="changed while"):
        live.source.publish(checked)


def test_saves_made_at_once_lose_nothing(serve, started):
    drafts = [Draft(serve(started.root)) for _ in range(4)]
    was, start = drafts[0].files()[TASK], threading.Barrier(len(drafts))

    def edit(number):
        start.wait()
        drafts[number].add({f"files/{number}.txt": "The same content."})
        try:
            return drafts[number].save(TASK, str(number), was)
        except NotPossible:
            return None

    with ThreadPoolExecutor(len(drafts)) as pool:
        [winner] = filter(None, pool.map(edit, range(len(drafts))))
    assert drafts[0].files()[TASK] == winner
    assert len(drafts[0].files_at("files")) == len(drafts)


def test_a_large_file_is_stored_and_copied_once(serve, worker, database, started, tmp_path):
    live, large = serve(started.root), os.urandom(3 * 2**20 + 1)
    draft = Draft(live)
    draft.add({f"exercises/{ID}/large.bin": large})
    copy_privately(draft, ID)
    for words in ("First.", "Second."):
        rewrite(draft, TASK, words)
        publish_unchecked(live)
        worker.live(), worker.draft()
    assert len(large) < stored_bytes(database) < len(large) * 1.1
    copies = list((tmp_path / "worker").rglob("large.bin"))
    assert (len(copies), len({x.stat().st_ino for x in copies})) == (4, 1)
    assert copies[0].read_bytes() == large


def test_only_content_that_has_long_been_unused_is_forgotten(serve, database, started):
    def hours_pass():
        with database.begin() as session:
            session.execute(update(Content).values(used_at=now() - 3 * contents.GRACE))

    draft = Draft(serve(started.root))
    before = stored_bytes(database)
    digest = draft.save("files/a.txt", "Soon dropped.", None)
    hours_pass()
    draft.discard()
    contents.forget_unused(database)
    assert draft.content(digest) == b"Soon dropped."
    hours_pass()
    contents.forget_unused(database)
    assert stored_bytes(database) == before
    with pytest.raises(OSError, match="has lost"):
        draft.content(digest)


def test_a_check_whose_process_died_does_not_block_the_next(serve, database, started):
    log = ReviewLog(database, serve(started.root).record.id)
    dead = log.begin()
    with database.begin() as session:
        long_ago = now() - SILENCE_MEANS_DEATH - timedelta(seconds=1)
        session.execute(update(CourseCheck).values(heard_at=long_ago))
    assert "stopped during the check" in log.latest().failure
    assert log.report(log.begin(), Progress(done=1))
    assert not log.report(dead, Progress(done=2))
    assert log.latest().done == 1
