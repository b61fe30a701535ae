import pytest

from app.grading.program import Program
from app.jobs import admission
from app.limits import LimitExceeded, Limits


def test_source_size_counts_bytes_and_includes_earlier_blocks():
    limits = Limits(source_kb=1)
    admission.check_size(limits, Program("x" * 1024))
    for too_large in (Program("é" * 513), Program("x" * 1000, prelude=(Program("x" * 25),))):
        with pytest.raises(LimitExceeded, match="source size limit of 1 KB"):
            admission.check_size(limits, too_large)


def test_one_learner_cannot_fill_the_queue():
    most = admission.MAX_JOBS_PER_LEARNER
    admission.check_room(most, most - 1)
    with pytest.raises(LimitExceeded, match="runs in the queue"):
        admission.check_room(most, most)


def test_the_whole_queue_has_a_cap():
    admission.check_room(admission.MAX_JOBS - 1, 0)
    with pytest.raises(admission.QueueFull):
        admission.check_room(admission.MAX_JOBS, 0)
