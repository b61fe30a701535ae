"""Tell a mistake in a query from a limit that it ran into, and from a fault of the machine."""

from app.connect.messages import Failure
from app.engine.spark import Spark
from app.limits import LimitExceeded, Limits, PlatformFault
from app.workdir import check_room

# A learner can fake these words, but only to their own cost.
_LIMIT_BY_WORDS = {
    "\nMemoryError": "memory_mb",
    "ArrayMemoryError": "memory_mb",
    "ArrowMemoryError": "memory_mb",
    "CpuLimitExceeded": "cpu_seconds",
    "can't start new thread": "threads",
    "BlockingIOError": "threads",
    "Too many open files": "open_files",
    "java.lang.StackOverflowError": "plan_depth",
    "spark.driver.maxResultSize": "result_mb",
    "gRPC message exceeds maximum size": "result_mb",
    "Max iterations (": "plan_depth",
}
_BROKEN_OFF = (
    "exited unexpectedly",
    "PythonWorkerFactory",
    "from python worker",
    "EOFException",
    "SocketException",
    "IOException",
)
_OUT_OF_MEMORY = ("OutOfMemory", "COLLECTION_SIZE_LIMIT_EXCEEDED", "UNABLE_TO_ACQUIRE_MEMORY")


class Strained(LimitExceeded):
    """A limit that was hit inside the JVM, where other runs share the time and the memory."""


class Crashed(Strained):
    """A process died, which says nothing about the run until it happens again."""


def out_of_spark_memory() -> Strained:
    return Strained(
        "spark_memory", "Your code went over the memory limit: Spark ran out of memory."
    )


def raise_if_not_a_mistake(failure: Failure, limits: Limits, spark: Spark) -> None:
    check_room(spark.jvm.folder)
    if (failure.error_class or "").startswith("INVALID_HANDLE"):
        raise PlatformFault("Spark lost the session.")
    if failure.error_class == "FAILED_TO_PARSE_TOO_COMPLEX":
        raise LimitExceeded.of(limits, "plan_depth")
    if "org.apache.spark.sql.AnalysisException" in failure.classes:
        return
    if not failure.error_class and _python_broke_off(failure.message):
        # The words could be the learner's own, so they only prompt a test.
        if not spark.runs_python():
            spark.jvm.kill()
            raise PlatformFault("Spark could not start Python for a UDF.")
        raise Crashed(
            "memory_mb", "Your Python function went over its memory, CPU or thread limit."
        )
    words = f"{failure.classes} {failure.message}"
    if any(word in words for word in _OUT_OF_MEMORY):
        raise out_of_spark_memory()
    for word, name in _LIMIT_BY_WORDS.items():
        if word in words:
            raise LimitExceeded.of(limits, name)


def _python_broke_off(message: str) -> bool:
    return "python" in message.lower() and any(word in message for word in _BROKEN_OFF)
