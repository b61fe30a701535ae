import pytest

from app.grading.program import Program
from app.jobs import admission
from app.jobs.queue import Job
from app.limits import LimitExceeded, Limits


def jobs_of(user_ids):
    return [Job("id", user_id, print) for user_id in user_ids]


def test_source_size_counts_bytes_and_includes_earlier_blocks():
    limits = Limits(source_kb=1)
    admission.check_size(limits, Program("x" * 1024))
    for too_large in (Program("é" * 513), Program("x" * 1000, prelude=(Program("x" * 25),))):
        with pytest.raises(LimitExceeded, match="source size limit of 1 KB"):
            admission.check_size(limits, too_large)


def test_one_learner_cannot_fill_the_queue():
    queued = jobs_of([1] * admission.MAX_JOBS_PER_LEARNER)
    admission.check_room(queued[1:], 1)
    admission.check_room(queued, 2)
    with pytest.raises(LimitExceeded, match="runs in the queue"):
        admission.check_room(queued, 1)


def test_the_whole_queue_has_a_cap():
    queued = jobs_of(range(admission.MAX_JOBS))
    admission.check_room(queued[1:], -1)
    with pytest.raises(admission.QueueFull):
        admission.check_room(queued, -1)
