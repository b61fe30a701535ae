"""Whether a new job is let in. One that is turned away is not stored and uses no attempt."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from app.grading.program import Program
from app.limits import LimitExceeded, Limits

MAX_JOBS = 1_000
MAX_JOBS_PER_LEARNER = 20


class QueueFull(Exception):
    pass


def check_size(limits: Limits, program: Program) -> None:
    size = sum(len(part.source.encode()) for part in (*program.prelude, program))
    if size > limits.source_kb * 1024:
        raise LimitExceeded.of(limits, "source_kb")


def check_room(unfinished: int, of_this_learner: int) -> None:
    if of_this_learner >= MAX_JOBS_PER_LEARNER:
        raise LimitExceeded(
            "queued_jobs",
            f"You have reached the limit of {MAX_JOBS_PER_LEARNER} runs in the queue. "
            "Wait for one to finish, or cancel one.",
        )
    if unfinished >= MAX_JOBS:
        raise QueueFull("The queue is full. Try again in a minute.")


def too_often(runs_per_minute: int) -> LimitExceeded:
    return LimitExceeded(
        "runs_per_minute",
        f"You went over the request rate limit of {runs_per_minute:,} runs a minute. "
        "Wait a moment and try again.",
    )


class RateLimit:
    """For one process. The shared queue counts its own rows."""

    def __init__(self, runs_per_minute: int) -> None:
        self._rate = RateLimitItemPerMinute(runs_per_minute)
        self._window = MovingWindowRateLimiter(MemoryStorage())

    def count(self, user_id: int) -> None:
        if not self._window.hit(self._rate, str(user_id)):
            raise too_often(self._rate.amount)
