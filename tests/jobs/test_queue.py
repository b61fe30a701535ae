import threading
from contextlib import closing
from queue import SimpleQueue

import pytest

from app.grading.report import Report
from app.jobs.queue import FairQueue, Job, Priority
from app.limits import Cancelled

PATIENCE = 20


class Jobs:
    """Jobs that run until they are told to end. "a2" is learner a's second."""

    def __init__(self, workers):
        self.changed = threading.Condition()
        self.queue = FairQueue(workers, self._announce)
        self.started = SimpleQueue()
        self.by_name = {}
        self.succeeding = set()

    def _announce(self):
        with self.changed:
            self.changed.notify_all()

    def add(self, *names, priority=Priority.INTERACTIVE):
        for name in names:
            job = Job(name, ord(name[0]), lambda stop, name=name: self._work(name, stop), priority)
            self.by_name[name] = job
            self.queue.add(job)

    def _work(self, name, stop):
        self.started.put(name)
        stop.wait(PATIENCE)
        if name not in self.succeeding:
            raise Cancelled
        return Report(verdict="passed")

    def wait_for(self, job):
        with self.changed:
            assert self.changed.wait_for(lambda: job.finished, PATIENCE)

    def finish_next(self):
        name = self.started.get(timeout=PATIENCE)
        self.succeeding.add(name)
        self.by_name[name].cancel.set()
        self.wait_for(self.by_name[name])
        return name

    def places(self):
        return {name: self.queue.place(job) for name, job in self.by_name.items()}

    def close(self):
        self.queue.close()


@pytest.fixture
def jobs():
    with closing(Jobs(workers=1)) as one_worker:
        yield one_worker


def test_a_flood_from_one_learner_does_not_starve_the_others(jobs):
    jobs.add("a1", "a2", "a3", "a4", "b1", "b2", "c1")
    order = [jobs.finish_next() for _ in range(7)]
    assert order == ["a1", "a2", "b1", "c1", "a3", "b2", "a4"]


def test_newcomers_do_not_starve_a_learner_with_a_backlog(jobs):
    jobs.add("a1", "a2")
    order = []
    for newcomer in "bcde":
        jobs.add(f"{newcomer}1")
        order.append(jobs.finish_next())
    assert "a2" in order


def test_a_learner_has_one_job_running_even_when_a_worker_is_free():
    with closing(Jobs(workers=3)) as jobs:
        jobs.add("a1", "a2", "b1")
        assert [job.state for job in jobs.by_name.values()] == ["running", "queued", "running"]


def test_interactive_work_comes_before_background_work(jobs):
    jobs.add("a1", "b1", "c1", priority=Priority.BACKGROUND)
    jobs.add("d1", "d2")
    assert [jobs.finish_next() for _ in range(5)] == ["a1", "d1", "d2", "b1", "c1"]


def test_places_move_up_when_a_waiting_job_is_cancelled(jobs):
    jobs.add("a1", "b1", "c1")
    assert jobs.places() == {"a1": 0, "b1": 1, "c1": 2}
    jobs.queue.cancel(jobs.by_name["b1"])
    assert jobs.places() == {"a1": 0, "b1": 0, "c1": 1}
    assert [jobs.finish_next(), jobs.finish_next()] == ["a1", "c1"]


def test_cancelling_a_running_job_frees_its_worker(jobs):
    jobs.add("a1", "a2")
    first, second = jobs.by_name.values()
    jobs.queue.cancel(first)
    jobs.wait_for(first)
    assert (first.state, second.state) == ("cancelled", "running")


def test_a_job_that_raises_keeps_its_error_and_frees_its_worker(jobs):
    broken = Job("broken", 1, lambda _: 1 / 0)
    jobs.queue.add(broken)
    jobs.add("a1")
    assert jobs.finish_next() == "a1"
    assert isinstance(broken.failure, ZeroDivisionError)


def test_closing_leaves_interrupted_jobs_queued_and_starts_no_others(jobs):
    jobs.add("a1", "b1")
    jobs.close()
    assert [job.state for job in jobs.by_name.values()] == ["queued", "queued"]
    assert jobs.started.qsize() == 1
