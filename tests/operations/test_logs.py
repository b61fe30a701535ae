import json
import logging
import sys

import pytest

from app.connect.messages import Failure
from app.engine.errors import SparkError
from app.limits import PlatformFault
from app.logs import Formatter

CANARY = "canary-7f3a"


def record(name, message, *values, error=None, **fields):
    caught = error and (type(error), error, error.__traceback__)
    return logging.getLogger(name).makeRecord(
        name, logging.ERROR, __file__, 1, message, values, caught, extra=fields
    )


def spark_error():
    try:
        try:
            raise ExceptionGroup(CANARY, [OSError(28, CANARY, CANARY), KeyError(CANARY)])
        except ExceptionGroup as group:
            raise SparkError(Failure(message=f"The value '{CANARY}' cannot be cast")) from group
    except SparkError:
        return sys.exc_info()[1]


@pytest.mark.parametrize("as_json", [True, False])
def test_nothing_that_others_wrote_gets_into_a_line(as_json):
    records = (
        record("app.engine", "It failed.", error=spark_error()),
        record("app.engine", "It failed: %s", spark_error()),
        record("procrastinate.worker", f"Job perform(source={CANARY}) ended", job=CANARY),
        record("httpx", "GET %s", f"https://lms.example/?token={CANARY}"),
        record("uvicorn.error", "Invalid %s", CANARY, error=ValueError(CANARY)),
    )
    text = "\n".join(map(Formatter(as_json=as_json).format, records))
    assert CANARY not in text
    for useful in ("It failed: SparkError", "in spark_error", "No space left", "KeyError", "httpx"):
        assert useful in text


def test_our_own_words_and_fields_are_kept():
    ours = record("app.jobs", "Spark could not start: %s", PlatformFault("No Java."), tries=3)
    line = json.loads(Formatter(as_json=True).format(ours))
    event = "Spark could not start: PlatformFault: No Java."
    assert (line["event"], line["level"], line["tries"]) == (event, "error", 3)
    assert Formatter(as_json=False).format(ours).endswith(f"[error] {event} tries=3")
