"""Each limit from both sides. The amounts are those of TIGHT, in conftest.py."""

import pytest

from app.grading.program import Program
from app.limits import Limits

HEAD = """import functools, os, threading, time
from pyspark.sql import functions as F
def spin(seconds):
    while time.process_time() < seconds: pass
def in_udf(action):
    spark.range(1, numPartitions=1).select(F.udf(lambda _: str(action())[:9])("id")).collect()
def threads(count):
    for _ in range(count): threading.Thread(target=time.sleep, args=(1,)).start()
def chain(length):
    return functools.reduce(lambda frame, _: frame.select("id"), range(length), spark.range(1))
"""

# The limit, the words that name it, a script with an amount, one within and one beyond.
LIMITS = [
    ("wall_seconds", "wall time limit of 8", "time.sleep({})", 1, 60),
    ("cpu_seconds", "CPU time limit of 2", "spin({})", 1.5, 60),
    ("cpu_seconds", "CPU time limit of 2", "in_udf(lambda: spin({}))", 1.5, 60),
    ("memory_mb", "memory limit of 200", "x = bytearray({} * 2**20)", 170, 230),
    ("memory_mb", "memory limit of 200", "x = [[n] for n in range({})]", 10**6, 10**8),
    ("memory_mb", "memory limit of 200", "in_udf(lambda: len(bytearray({} * 2**20)))", 100, 230),
    ("threads", "thread limit of 8", "threads({})", 7, 12),
    ("threads", "process and thread limit", "{} and os.fork()", 0, 1),
    ("open_files", "open files limit of 32", "x = [open('f', 'w') for _ in range({})]", 25, 35),
    (
        "disk_mb",
        "disk limit of 5 MB",
        "for n in range({}): open(str(n), 'w').write('x' * 2**20)",
        4,
        6,
    ),
    (
        "disk_mb",
        "disk limit of 5 MB",
        "import tempfile\nx = [tempfile.TemporaryFile() for _ in range({})]\nfor f in x: f.write(bytes(2**20))",
        4,
        6,
    ),
    (
        "disk_mb",
        "disk limit of 5 MB",
        "spark.range({}).select(F.repeat(F.lit('x'), 1000)).write.text('out')",
        4000,
        10**9,
    ),
    ("files", "disk limit of 50 files", "for n in range({}): os.mkdir(str(n))", 40, 51),
    (
        "files",
        "disk limit of 50 files",
        "spark.range({}).withColumn('k', F.col('id')).write.partitionBy('k').json('out')",
        10,
        30,
    ),
    ("output_kb", "printed output limit of 8", "print('x' * {})", 8000, 8200),
    ("result_rows", "result rows limit of 10,000", "spark.range({}).collect()", 10_000, 10**12),
    (
        "result_mb",
        "result size limit of 1",
        "spark.range(100).select(F.repeat(F.lit('x'), {})).collect()",
        9000,
        12_000,
    ),
    (
        "plan_mb",
        "plan size limit of 1 MB",
        "spark.range(1).select(F.length(F.lit('x' * {})).alias('n')).show()",
        10**6,
        2**20,
    ),
    (
        "plan_nodes",
        "plan size limit of 100",
        "result = functools.reduce(lambda x, _: x.union(x), range({}), spark.range(1))",
        5,
        6,
    ),
    (
        "plan_nodes",
        "plan size limit of 100",
        "spark.range(1).createTempView('v0')\nfor n in range({}): spark.table(f'v{{n}}').union(spark.table(f'v{{n}}')).createOrReplaceTempView(f'v{{n + 1}}')",
        3,
        8,
    ),
    ("plan_depth", "plan depth limit of 40", "result = chain({})", 35, 45),
    (
        "spark_requests",
        "Spark requests limit of 20",
        "for _ in range({}): spark.range(1).schema",
        20,
        21,
    ),
    ("source_kb", "source size limit of 10", "#{}", "x" * 9000, "x" * 11_000),
]


@pytest.mark.parametrize(
    ("name", "words", "script", "within", "beyond"), LIMITS, ids=[row[0] for row in LIMITS]
)
def test_limit(tight_grader, name, words, script, within, beyond):
    stopped = tight_grader.run(Program(HEAD + script.format(beyond)))
    assert stopped.verdict == "limit"
    assert words in stopped.error.message
    assert tight_grader.run(Program(HEAD + script.format(within))).error is None


def test_every_limit_is_tried():
    assert {row[0] for row in LIMITS} == set(Limits.model_fields)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("spark.range(10**12)", "result rows"),
        (
            "spark.range(10**6).crossJoin(spark.range(10**6)).selectExpr('count(hash(*))')",
            "wall time",
        ),
        ("spark.sql(\"SELECT length(repeat('abcd', 500000000))\")", "memory"),
        ("spark.sql('SELECT size(sequence(1, 2000000000))')", "memory"),
        # One in a task, and one while Spark plans. Neither can be interrupted.
        ("orders.filter(F.concat('region', F.lit('a' * 60)).rlike('(.*a){25}b'))", "wall time"),
        ("orders.filter(F.lit('a' * 60).rlike('(.*a){25}b'))", "wall time"),
    ],
)
def test_work_inside_the_jvm(tight_grader, course, result, words):
    exercise = course.exercises["de202-orders-by-region"]
    stopped = tight_grader.grade(exercise, Program(f"{HEAD}result = {result}"), ())
    assert stopped.verdict == "limit"
    assert words in stopped.error.message
    assert (
        tight_grader.grade(exercise, Program(exercise.solutions["sql"], "sql"), ["wide"]).verdict
        == "passed"
    )


def test_a_limit_on_one_hidden_case_ends_the_others(tight_grader, course):
    exercise = course.exercises["de202-orders-by-region"]
    script = f"""{exercise.solutions["python"]}
rows = orders.count()
if rows > 1000:
    bytearray(2**40)
if rows == 0:
    __import__("time").sleep(60)
"""
    report = tight_grader.grade(exercise, Program(script), ())
    assert (report.verdict, report.cases) == ("limit", ())
    assert "memory" in report.error.message


def test_a_request_nested_to_protobufs_own_limit(tight_grader):
    report = tight_grader.run(
        Program("""
import sys
def field(number, body):
    size, length = len(body), b""
    while size > 127:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + body
relation = b""
for _ in range(32_000):
    relation = field(3, field(1, relation))
relay = spark.client._channel
relay.ask(sys.modules["app.connect.messages"].Call(method="ExecutePlan", request=field(3, field(1, relation))))
""")
    )
    assert "plan depth limit" in report.error.message
