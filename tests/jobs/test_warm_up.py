import asyncio
import threading

from app.jobs.changes import Changes
from app.jobs.warm_up import SparkStatus, WarmUp
from app.limits import PlatformFault


class Starting:
    """The two members of a grader that tell how its start went."""

    def __init__(self, fault=None):
        self.ready = False
        self.fault = fault
        self.may_finish = threading.Event()

    def wait_ready(self):
        self.may_finish.wait()
        if self.fault:
            raise self.fault
        self.ready = True


def status_after_start(grader):
    warm_up = WarmUp(grader, Changes())
    assert warm_up.status() == SparkStatus(ready=False, failed=False)

    async def wait():
        asyncio.get_running_loop().call_soon(grader.may_finish.set)
        return await asyncio.wait_for(warm_up.wait(600), 20)

    return asyncio.run(wait())


def test_a_waiting_page_hears_that_spark_is_ready():
    assert status_after_start(Starting()) == SparkStatus(ready=True, failed=False)


def test_a_failed_start_reaches_the_page_and_the_terminal(caplog):
    status = status_after_start(Starting(PlatformFault("Java is missing.")))
    assert status == SparkStatus(ready=False, failed=True)
    assert "Spark could not start: Java is missing." in caplog.text
