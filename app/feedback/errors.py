"""Plain words for the ways in which a script can end badly."""

import re

from app.connect.messages import Failure
from app.content.models import Language
from app.feedback.problem import Problem
from app.limits import LimitExceeded
from app.sandbox.protocol import LONGEST_TEXT, SCRIPT_NAME, Raised

_SCRIPT_LINE = re.compile(rf'(?:File "{SCRIPT_NAME}", line |^{SCRIPT_NAME}:)(\d{{1,6}})')
# What follows is a plan, a quotation of the SQL, or a stack trace.
_END_OF_SENTENCE = re.compile(r"\s*SQLSTATE: |;\n|\n\s*== |\n\s*(?:at |JVM stacktrace)")
_SQL_STATE = re.compile(r"SQLSTATE: \w+\s*$")
_JVM_FRAME = re.compile(r"^\s*(at [\w.$/<>]+\(.*\)|\.\.\. \d+ more)\s*$\n?", re.MULTILINE)
_TASK_FAILURE = re.compile(r"^Job aborted due to stage failure: .*?executor driver\): ", re.DOTALL)
_LACKING = re.compile(
    r"(?:\[JVM_ATTRIBUTE_NOT_SUPPORTED\] Attribute `|\[NOT_IMPLEMENTED\] |name '(?=sc'))(\w+)"
)

_LIMIT_HINTS = {
    "wall_seconds": "Look for a loop that never ends, or a join or range that makes vast data.",
    "cpu_seconds": "Look for a loop that never ends.",
    "memory_mb": "Leave large data in Spark, and collect only a summary.",
    "spark_memory": "Look for a huge array or string, or a join that multiplies rows.",
    "output_kb": "Print less: `show()` gives the first 20 rows.",
    "threads": "A script cannot start other processes. Leave the parallel work to Spark.",
    "result_rows": "Filter or aggregate first, and check that no join multiplies rows.",
    "spark_requests": "Replace a loop of actions with one query.",
}
_NEAREST = {
    "rdd": "Spark Connect has no RDDs. Use DataFrame methods: `select` or `mapInPandas` for "
    "`map`, `groupBy` for `reduceByKey`, and `F.spark_partition_id()` to see partitions.",
    "sparkContext": "Spark Connect has only the DataFrame API. "
    "Use `spark.createDataFrame` or `spark.range` for `parallelize`, "
    "`spark.read.text` for `textFile`, and `F.broadcast` for `broadcast`. "
    "`setLogLevel` is not needed here.",
}
_NO_SPARK_INSIDE = (
    "Inside a UDF the values are plain Python ones, and Spark's functions and DataFrames cannot be "
    "used. Write plain Python there, or use Spark's function without a UDF."
)
_FUNCTION_HINTS = {
    "NoneType": "A null arrives as None. Begin the function with `if value is None: return None`.",
    "SESSION_OR_CONTEXT_NOT_EXISTS": _NO_SPARK_INSIDE,
    "NO_ACTIVE": _NO_SPARK_INSIDE,
}
# All that a learner is told of an error on hidden rows.
_SAFE_NAMES = frozenset(
    [
        "ARITHMETIC_OVERFLOW",
        "BINARY_ARITHMETIC_OVERFLOW",
        "CANNOT_PARSE_TIMESTAMP",
        "CAST_INVALID_INPUT",
        "CAST_OVERFLOW",
        "DIVIDE_BY_ZERO",
        "REMAINDER_BY_ZERO",
        "DUPLICATED_MAP_KEY",
        "NULL_MAP_KEY",
        "INVALID_ARRAY_INDEX",
        "INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
        "NUMERIC_VALUE_OUT_OF_RANGE",
        "SCALAR_SUBQUERY_TOO_MANY_ROWS",
        "UNRESOLVED_COLUMN",
        "AttributeError",
        "IndexError",
        "KeyError",
        "TypeError",
        "ValueError",
        "ZeroDivisionError",
    ]
)


def over_limit(limit: LimitExceeded, line: int | None) -> Problem:
    return Problem(line=line, message=str(limit), hint=_LIMIT_HINTS.get(limit.name))


def outside_sandbox(raised: Raised) -> Problem:
    return Problem(
        line=raised.line,
        message="Your code tried to reach outside its sandbox, which is not allowed.",
        hint="Use the tables that you were given, and files under relative paths. There is no "
        "network, and other programs cannot be run.",
        detail=f"{raised.exception}: {raised.message}",
    )


def no_result(source: str, language: Language, result_type: str | None) -> Problem:
    if language == "sql":
        return Problem(message="There is no query to grade.", hint="Write a SELECT statement.")
    if result_type is None:
        empty = "" if source.strip() else "The script is empty. "
        return Problem(
            message=f"{empty}Nothing was assigned to `result`.",
            hint="End with a line such as `result = ...`, which names your final DataFrame.",
        )
    assignments = list(re.finditer(r"^[ \t]*result\s*=", source, re.MULTILINE))
    hints = {
        "NoneType": "`show()` prints a table and returns None. Assign first, then show it.",
        "GroupedData": "Finish the `groupBy` with `.agg(...)` or `.count()`.",
        "Column": "Put the column in a `select` or a `withColumn`.",
        "DataFrame": "That is a pandas DataFrame. Leave out `toPandas()`.",
    }
    what = "None" if result_type == "NoneType" else f"of type {result_type}"
    return Problem(
        line=source.count("\n", 0, assignments[-1].start()) + 1 if assignments else None,
        message=f"`result` must be a Spark DataFrame, but it is {what}.",
        hint=hints.get(result_type, "Leave out actions such as `collect()` and `count()`."),
    )


def from_python(raised: Raised) -> Problem:
    detail = f"{raised.exception}: {raised.message}".rstrip(": ")
    if raised.exception == "SuddenEnd":
        return Problem(
            message="Python stopped before the end of your script.",
            hint="Look for `os._exit`, or a function that calls itself without end.",
        )
    if raised.exception == "EarlierBlockFailed":
        message = f"An earlier block of this lesson fails: {_first_sentence(raised.message)}"
        return Problem(message=message, hint="Fix or reset that block first.", detail=detail)
    if lacking := _LACKING.match(raised.message):
        return Problem(
            line=raised.line,
            message=f"`{lacking[1]}` does not exist on Spark Connect, which this course runs on.",
            hint=_NEAREST.get(
                "sparkContext" if lacking[1] == "sc" else lacking[1],
                "Use the DataFrame API in place of JVM objects.",
            ),
            detail=detail,
        )
    return Problem(line=raised.line, message=detail, detail=detail)


def from_spark(failure: Failure, line: int | None, language: Language) -> Problem:
    detail = _JVM_FRAME.sub("", failure.message).strip()[:LONGEST_TEXT]
    if "org.apache.spark.api.python.PythonException" in failure.classes:
        in_function = _SCRIPT_LINE.findall(failure.message)
        last_words = _SQL_STATE.sub("", failure.message).strip().rpartition("\n")[2][:LONGEST_TEXT]
        return Problem(
            line=int(in_function[-1]) if in_function else line,
            message=f"Your Python function failed while Spark ran it. {last_words}",
            hint=next((hint for sign, hint in _FUNCTION_HINTS.items() if sign in last_words), None),
            detail=detail,
        )
    if language == "sql":
        line = failure.sql_line or line
    elif at_column := _SCRIPT_LINE.match(failure.call_site or ""):
        line = int(at_column[1])
    message = _first_sentence(detail)
    if failure.error_class == "FAILED_READ_FILE.NO_HINT":  # it names only the file
        cause = failure.cause[:LONGEST_TEXT]
        message, detail = f"{message} {_first_sentence(cause)}", f"{detail}\nCaused by: {cause}"
    return Problem(line=line, message=message, detail=detail)


def safe_name(error_name: str | None) -> str:
    name = (error_name or "").partition(".")[0]
    return name if name in _SAFE_NAMES else "an error"


def _first_sentence(message: str) -> str:
    message = _TASK_FAILURE.sub("", message.strip())
    return _END_OF_SENTENCE.split(message, maxsplit=1)[0]
