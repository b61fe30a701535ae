"""Spark's operators in plain words."""

from collections.abc import Iterable

from app.engine.xray_protocol import Executed
from app.feedback.phrases import plural
from app.xray.pipeline import Pipeline
from app.xray.plan import column_ids, column_name

_PYTHON = (
    "Call Python",
    "Sends the rows to a Python process and reads the answers back. The optimizer cannot see "
    "inside, and a built-in function would avoid the trip.",
)
# The first entry whose word is in the operator's name describes it.
_WORDS = {
    "InMemoryTableScan": (
        "Read from the cache",
        "Reads rows that Spark has kept, in place of running the steps that made them.",
    ),
    "LocalTableScan": ("Read rows held in the plan", "These rows came with the code itself."),
    "EmptyRelation": (
        "No rows",
        "Spark found that this part gives no rows, and dropped it from the plan.",
    ),
    "Range": ("Generate numbers", "Each partition counts through its own part of the range."),
    "Scan": ("Read rows", "Reads the source, with one task for each partition."),
    "Filter": (
        "Keep matching rows",
        "Tests each row where it is. Spark adds `isnotnull` checks itself where a null could "
        "never match.",
    ),
    "TakeOrderedAndProject": (
        "Take the top rows",
        "A sort followed by a limit. Each partition offers only its best rows, so the table is "
        "never sorted in full.",
    ),
    "Project": (
        "Work out columns",
        "Picks and computes columns, row by row. Several of your steps can share one of these.",
    ),
    "ReusedExchange": (
        "Reuse moved rows",
        "The same rows were moved already, so Spark reads those.",
    ),
    "BroadcastExchange": ("Broadcast", "Copies this whole table to every executor."),
    "AQEShuffleRead": (
        "Fetch shuffled rows",
        "Reads what the shuffle wrote. Spark has measured it by now, and merges small partitions.",
    ),
    "BroadcastHashJoin": (
        "Join with a broadcast copy",
        "Looks each row up in a full copy of the smaller side.",
    ),
    "SortMergeJoin": (
        "Join sorted sides",
        "Both sides are partitioned and sorted by the key, so Spark walks along them together.",
    ),
    "ShuffledHashJoin": (
        "Join by lookup",
        "Both sides are partitioned by the key. One becomes a lookup table in each partition.",
    ),
    "NestedLoopJoin": (
        "Try every pair",
        "With no equal keys to match on, each row is tried against all of a broadcast table.",
    ),
    "CartesianProduct": (
        "Pair every row",
        "Every partition of one side meets every partition of the other.",
    ),
    "Aggregate": (
        "Finish each group",
        "All of a group is now in one partition, where it becomes one row.",
    ),
    "WindowGroupLimit": (
        "Keep each window's top rows",
        "You keep only the first ranks, so Spark drops the others early.",
    ),
    "Window": (
        "Compute the window",
        "Goes through each group in order, adding a value to each row.",
    ),
    "Sort": ("Sort each partition", "Orders the rows inside each partition. No row leaves it."),
    "LocalLimit": ("Limit each partition", "No partition needs to give more rows than the limit."),
    "Limit": ("Take the first rows", "Counts off the rows in one place."),
    "Union": ("Append", "Lists the partitions of one input after those of the other."),
    "Generate": ("Expand into rows", "Turns each row into any number of rows, in place."),
    "Expand": ("Copy each row", "Makes a copy of each row for each grouping or unpivoted column."),
    "Coalesce": ("Merge partitions", "One task reads several partitions, without a shuffle."),
    "Sample": ("Sample rows", "Each partition picks its own rows at random."),
    "Subquery": (
        "Run a subquery",
        "Runs first, and hands its answer to the operator that uses it.",
    ),
    "Python": _PYTHON,
    "InPandas": _PYTHON,
    "InArrow": _PYTHON,
}
_PARTIAL = (
    "Combine within each partition",
    "Boils each partition down to one row for each group, so that fewer rows have to move.",
)
_OTHER = "One of Spark's less common operators. Its own line says what it works on."


def describe(pipeline: Pipeline, at: int) -> tuple[str, str]:
    """A title and an explanation."""
    node = pipeline.executed[at]
    if at in pipeline.partials:
        return _PARTIAL
    if node.name == "Exchange":
        return (
            f"Shuffle {layout(node)}",
            f"Writes the rows to disk, divided among {plural(node.partitions or 1, 'partition')}, "
            "for the next stage to fetch.",
        )
    title, explanation = next(
        (words for word, words in _WORDS.items() if word in node.name), (node.name, _OTHER)
    )
    if node.name == "Scan" and (table := pipeline.source_name(at)):
        title = f"Read `{table}`"
    elif node.text.startswith("FileScan"):
        title = f"Read {node.text.split()[1]} files"
    return title, explanation


def shuffle_keys(exchange: Executed) -> list[int]:
    """The positions of the columns that decide where a row goes."""
    ids = column_ids(exchange.text)
    return [at for at, column in enumerate(exchange.columns) if column_ids(column) & ids]


def samples_first(node: Executed) -> bool:
    return node.text.startswith("Exchange rangepartitioning") and node.partitions != 1


def layout(exchange: Executed) -> str:
    keys = listed(dict.fromkeys(column_name(exchange.columns[at]) for at in shuffle_keys(exchange)))
    if exchange.text.startswith("Exchange SinglePartition"):
        return "into one partition"
    if exchange.text.startswith("Exchange RoundRobin"):
        return "in turn, like cards"
    ranges = exchange.text.startswith("Exchange rangepartitioning")
    return f"by {'ranges of ' * ranges}{keys or 'a computed value'}"


def listed(names: Iterable[str]) -> str:
    *others, last = [f"`{name}`" for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last
