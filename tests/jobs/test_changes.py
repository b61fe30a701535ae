import asyncio
import threading

from app.jobs.changes import Changes


async def wake_waiters(changes, condition, wake):
    """Returns how many threads the waiters held. Fails unless `wake` ends every wait."""
    before = threading.active_count()
    waiters = asyncio.gather(*(changes.wait_until(condition, 600) for _ in range(200)))
    await asyncio.sleep(0)
    held = threading.active_count() - before
    assert not waiters.done()
    await asyncio.to_thread(wake)
    await asyncio.wait_for(waiters, 20)
    return held


def test_waiters_hold_no_thread_and_are_woken_from_another():
    changes, flag = Changes(), threading.Event()
    held = asyncio.run(wake_waiters(changes, flag.is_set, lambda: (flag.set(), changes.announce())))
    assert held <= 0


def test_closing_ends_waits_whose_condition_never_holds():
    changes = Changes()
    asyncio.run(wake_waiters(changes, lambda: False, changes.close))
    assert changes.closed
