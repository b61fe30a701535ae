"""Prove the installation and the confinement by trying them, on canaries of our own."""

import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from app.content.models import Course
from app.grading.grader import Grader
from app.grading.program import Program

Finding = tuple[str, str | None]  # a claim, and why it does not hold

_SCRIPT = """
import ctypes, os, socket
from pyspark.sql import functions as F
def trace(pid):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.ptrace(0x4206, pid, 0, 0):
        raise OSError(ctypes.get_errno(), "ptrace")
def attempt(_=None):
    try:
        {action}
    except (PermissionError, BlockingIOError):
        return "denied"
    return "allowed"
print(attempt(), spark.range(1).select(F.udf(attempt)("id")).first()[0])
"""


def examine(grader: Grader, course: Course) -> Iterator[Finding]:
    def printed(source: str) -> str:
        report = grader.run(Program(source))
        return (
            f"{report.verdict}: {report.error.message}" if report.error else report.stdout.strip()
        )

    def expect(claim: str, source: str, wanted: str) -> Finding:
        got = printed(source)
        return claim, None if got.startswith(wanted) else got

    yield expect("Spark answers a query", "print(spark.range(3).count())", "3")
    yield expect(
        "Scripts and UDFs run, and can read their libraries",
        _SCRIPT.format(action="open(os.__file__).read()"),
        "allowed allowed",
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        canary = Path(folder, "canary")
        canary.write_text("canary")
        forbidden = {
            "read other files": f"open({str(canary)!r})",
            "write other files": f"open({str(canary)!r}, 'a')",
            "open a network socket": f"socket.create_connection({listener.getsockname()})",
            "open a Unix socket": "socket.socket(socket.AF_UNIX)",
            "start a process": "os.fork() or os._exit(0)",
            "signal a process": f"os.kill({bystander.pid}, 0)",
            "trace a process": f"trace({bystander.pid})",
        }
        for deed, action in forbidden.items():
            yield expect(f"They cannot {deed}", _SCRIPT.format(action=action), "denied denied")
        reads = f"spark.read.text({str(canary)!r}).show()"
        yield expect("Spark cannot be asked for other files", reads, "refused")
    limits = grader.runner.limits
    yield expect("Memory is limited", f"bytearray({limits.memory_mb + 100} * 2**20)", "limit")
    overfill = f"for n in range({limits.disk_mb + 1}): open('f', 'wb').write(bytes(2**20))"
    yield expect("Disk is limited", overfill, "limit")
    for exercise in list(course.exercises.values())[:1]:
        language, source = next(iter(exercise.solutions.items()))
        report = grader.grade(exercise, Program(source, language), ())
        yield (
            f"The solution of {exercise.id} is graded",
            None if report.output_ok else report.verdict,
        )
