"""Web processes and workers around a real PostgreSQL, with jobs that end when they are told to."""

import asyncio
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from queue import SimpleQueue

import pytest
from sqlalchemy import text

from app.classes.disclosure import ShownReport
from app.db.database import StorageError, shared_url
from app.grading.program import Program
from app.jobs.changes import Changes
from app.jobs.orders import Load, Order
from app.jobs.queue import Priority
from app.jobs.shared.queue import SharedQueue
from app.jobs.shared.worker import Worker
from app.jobs.tasks import Regrade, Run
from app.limits import Cancelled, LimitExceeded
from app.settings import Settings
from tests.db.fixtures import only_postgres

pytestmark = only_postgres
PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Jobs:
    """Also the workers' workshop. "a2" is learner a's second job."""

    on_draft = False

    def __init__(self, database, stack):
        self.database, self.stack = database, stack
        self.started = SimpleQueue()
        self.endings = {}
        self.interrupted = []
        self.attempts_to_regrade = 0
        self.scores_sent = threading.Event()
        self.queue = self.another_web()
        self.by_name = {}

    def another_web(self, **settings):
        queue = SharedQueue(Settings(**settings), shared_url(self.database), Changes())
        return self.stack.enter_context(closing(queue))

    @contextmanager
    def working(self, slots=1, timeout=20):
        settings = Settings(workers=slots, worker_timeout_seconds=timeout, shutdown_seconds=2)
        url = shared_url(self.database)
        worker = Worker(settings, url, lambda _: self, lambda _: self.scores_sent.set())
        loop, stop = asyncio.new_event_loop(), asyncio.Event()
        thread = threading.Thread(target=loop.run_until_complete, args=(worker.run(stop),))
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
            loop.close()

    def start_worker(self, **options):
        self.stack.enter_context(self.working(**options))
        self.stack.callback(self.end_all)

    def end_all(self):
        self.endings |= dict.fromkeys(self.by_name)

    def add(self, *names, priority=Priority.INTERACTIVE, queue=None):
        queue = queue or self.queue
        for name in names:
            user_id = ord(name[0])
            with self.database() as session, queue.turn(session, user_id):
                queue.admit(session, user_id)
                order = Order(Run(Program(name)), user_id, priority, name)
                self.by_name[name] = queue.add(session, order, self)

    def perform(self, task, cancel):
        if isinstance(task, Regrade):
            self.attempts_to_regrade -= 1
            return ShownReport(verdict="passed") if self.attempts_to_regrade >= 0 else None
        name = task.program.source
        self.started.put(name)
        while name not in self.endings:
            if cancel.wait(0.005):
                self.interrupted.append(name)
                raise Cancelled
        if error := self.endings[name]:
            raise error
        return ShownReport(verdict="passed", note=f"{name} \0")

    def next_started(self):
        return self.started.get(timeout=PATIENCE)

    def finish(self, name, error=None):
        self.endings[name] = error
        eventually(lambda: self.by_name[name].finished)
        return name

    def finish_next(self):
        return self.finish(self.next_started())

    def places(self):
        return {name: job.place for name, job in self.by_name.items()}

    def sql(self, statement):
        with self.database.begin() as session:
            result = session.execute(text(statement))
            return result.scalar() if result.returns_rows else None


@pytest.fixture
def jobs(database):
    with ExitStack() as stack:
        yield Jobs(database, stack)


def test_learners_take_turns_and_come_before_background_work(jobs):
    jobs.start_worker()
    jobs.add("a1")
    assert jobs.next_started() == "a1"
    jobs.add("z1", priority=Priority.BACKGROUND)
    jobs.add("a2", "a3", "a4", "b1", "b2", "c1")
    assert jobs.queue.load() == Load(waiting=7, running=1, workers=1, slots=1)
    jobs.finish("a1")
    assert [jobs.finish_next() for _ in range(7)] == ["a2", "b1", "c1", "a3", "b2", "a4", "z1"]


def test_newcomers_do_not_starve_a_learner_with_a_backlog(jobs):
    jobs.add("a1", "a2")
    jobs.start_worker()
    order = []
    for newcomer in "bcde":
        running = jobs.next_started()
        jobs.add(f"{newcomer}1")
        order.append(jobs.finish(running))
    assert "a2" in order


def test_a_learner_has_one_job_running_across_all_workers(jobs):
    jobs.add("a1", "a2", "b1")
    jobs.start_worker(slots=2)
    jobs.start_worker(slots=2)
    assert {jobs.next_started(), jobs.next_started()} == {"a1", "b1"}
    eventually(lambda: jobs.queue.load() == Load(waiting=1, running=2, workers=2, slots=4))
    jobs.finish("a1")
    assert jobs.finish_next() == "a2"


def test_another_web_process_follows_and_cancels_waiting_and_running_jobs(jobs):
    jobs.add("a1", "b1", "c1")
    assert jobs.places() == {"a1": 1, "b1": 2, "c1": 3}
    jobs.start_worker()
    assert jobs.next_started() == "a1"
    other = jobs.another_web()
    other.cancel(other.find("b1"))
    eventually(lambda: jobs.places() == {"a1": 0, "b1": 0, "c1": 1})
    other.cancel(other.find("a1"))
    seen_there = other.find("c1")
    assert jobs.finish_next() == "c1"
    assert jobs.interrupted == ["a1"]
    assert [job.state for job in jobs.by_name.values()] == ["cancelled", "cancelled", "done"]
    eventually(lambda: seen_there.report == ShownReport(verdict="passed", note="c1 \0"))


def test_web_processes_share_a_learners_rate_limit(jobs):
    first, second = jobs.another_web(runs_per_minute=2), jobs.another_web(runs_per_minute=2)
    jobs.add("a1", queue=first)
    jobs.add("a2", "b1", queue=second)
    with pytest.raises(LimitExceeded, match="2 runs a minute"):
        jobs.add("a3", queue=first)
    jobs.sql("UPDATE queue_jobs SET created_at = now() - interval '61 seconds'")
    jobs.add("a3", queue=first)


def test_a_failure_reaches_the_request_and_frees_the_learner(jobs):
    jobs.start_worker()
    jobs.add("a1", "a2")
    jobs.finish("a1", StorageError("The disk is full."))
    jobs.finish("a2", ZeroDivisionError("a secret"))
    full, bug = (job.failure for job in jobs.by_name.values())
    assert (type(full), str(full)) == (StorageError, "The disk is full.")
    assert "secret" not in str(bug)


def test_a_job_that_is_interrupted_again_and_again_is_given_up(jobs):
    jobs.add("a1", "a2")
    jobs.sql("UPDATE procrastinate_jobs SET attempts = 10 WHERE args ->> 'job_id' = 'a1'")
    jobs.start_worker()
    assert jobs.finish_next() == "a2"
    assert "on our side" in str(jobs.by_name["a1"].failure)


def test_a_stopping_worker_finishes_what_it_can_and_hands_back_the_rest(jobs):
    jobs.add("a1", "b1", "c1")
    with jobs.working(slots=2):
        assert {jobs.next_started(), jobs.next_started()} == {"a1", "b1"}
        threading.Timer(0.5, jobs.endings.update, [{"a1": None}]).start()
    assert jobs.interrupted == ["b1"]
    assert jobs.queue.load() == Load(waiting=2, running=0, workers=0, slots=0)
    jobs.start_worker()
    assert {jobs.finish_next(), jobs.finish_next()} == {"b1", "c1"}


def test_a_job_ends_though_every_connection_is_cut_while_it_runs(jobs):
    jobs.start_worker()
    jobs.add("a1", "a2")
    assert jobs.next_started() == "a1"
    jobs.sql(
        "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
        " AND datname = current_database() AND usename = current_user"
    )
    assert [jobs.finish("a1"), jobs.finish("a2")] == ["a1", "a2"]


def test_a_worker_regrades_sends_scores_and_prunes(jobs):
    jobs.attempts_to_regrade = 3
    with jobs.database() as session:
        jobs.queue.add(session, Order(Regrade(1), -1, Priority.BACKGROUND), jobs)
    jobs.start_worker(timeout=2)
    eventually(lambda: jobs.sql("SELECT count(ended_at) FROM queue_jobs") == 4)
    jobs.add("a1")
    jobs.finish_next()
    jobs.sql("UPDATE queue_jobs SET ended_at = now() - interval '11 minutes' WHERE user_id < 0")
    eventually(lambda: jobs.sql("SELECT array_agg(id) FROM queue_jobs") == ["a1"])
    assert jobs.scores_sent.wait(PATIENCE)
    eventually(lambda: jobs.sql("SELECT count(*) FROM procrastinate_jobs") == 0)
