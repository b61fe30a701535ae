"""The engine is harmed while innocent work is under way."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from app.grading.program import Program
from tests.containment.processes import find

SLOW_UDF = "from pyspark.sql import functions as F\nspark.range(1).select(F.udf(lambda _: __import__('time').sleep(2))('id')).show()\n"


@pytest.fixture
def submit(tight_grader, course):
    exercise = course.exercises["de202-orders-by-region"]
    tight_grader.prepare(exercise)
    with ThreadPoolExecutor(2) as pool:
        yield lambda before: pool.submit(
            tight_grader.grade,
            exercise,
            Program(before + exercise.solutions["python"]),
            ["narrow", "narrow", "wide"],
        )


def wait_for(role, processes):
    while not (found := find(role, processes())):
        time.sleep(0.02)
    return found


@pytest.mark.parametrize(
    "role", ["jvm", "engine", "fork server", "sandbox", "udf daemon", "udf worker"]
)
def test_a_killed_process_costs_nothing(submit, tight_processes, role):
    graded = submit(SLOW_UDF)
    wait_for("udf worker", tight_processes)
    for process in wait_for(role, tight_processes):
        process.kill()
    assert (graded.result().verdict, graded.result().error) == ("passed", None)


@pytest.mark.long
def test_a_frozen_jvm_is_replaced_and_costs_nothing(submit, tight_processes):
    assert submit("").result().verdict == "passed"
    (frozen,) = wait_for("jvm", tight_processes)
    frozen.send_signal(signal.SIGSTOP)
    assert submit("").result().verdict == "passed"
    assert not psutil.pid_exists(frozen.pid)


def test_a_neighbour_of_a_run_that_kills_spark_is_not_blamed(submit):
    neighbour = submit("import time; time.sleep(3); orders.show()\n")
    culprit = submit("spark.sql('SELECT size(sequence(1, 2000000000))').show()\n")
    assert (neighbour.result().verdict, culprit.result().verdict) == ("passed", "limit")


def test_a_runaway_query_does_not_starve_a_neighbour(submit):
    runaway = submit("spark.range(10**14, numPartitions=8).selectExpr('max(hash(id))').show()\n")
    time.sleep(1)
    assert submit("").result().verdict == "passed"
    assert not runaway.done()
    assert runaway.result().verdict == "limit"
