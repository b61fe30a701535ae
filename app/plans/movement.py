"""The ways in which a step moves rows, and the labels that each one earns."""

from enum import Enum

from app.content.models import Kind

_NARROW: tuple[Kind, ...] = ("narrow",)
_WIDE: tuple[Kind, ...] = ("wide",)
_EITHER: tuple[Kind, ...] = ("narrow", "wide")


class Movement(Enum):
    """When a step has several, the first in this order describes it."""

    IGNORED_HINT = (
        "wide",
        _WIDE,
        "Spark ignores the broadcast hint here, because it cannot broadcast a side whose "
        "unmatched rows must be kept. It shuffles both sides by key instead.",
    )
    JOIN = (
        "wide",
        _WIDE,
        "Spark plans this as a join. Matching rows can sit in any partition of either side, so "
        "they are shuffled by key until they meet.",
    )
    WINDOW = (
        "wide",
        _WIDE,
        "A window needs all the rows of its group side by side, so Spark shuffles them by the "
        "window's `partitionBy` columns.",
    )
    WHOLE_WINDOW = (
        "wide",
        _WIDE,
        "This window has no `partitionBy`, so Spark moves every row into one partition.",
    )
    GROUP = (
        "wide",
        _WIDE,
        "Rows with the same key can sit in any partition, so Spark shuffles them until each "
        "key's rows are together.",
    )
    GATHER = (
        "wide",
        _WIDE,
        "The answer depends on the whole table, so Spark gathers from every partition into one.",
    )
    SORT = (
        "wide",
        _WIDE,
        "A row's place in the order depends on all the other rows, so rows move between "
        "partitions.",
    )
    REPARTITION = ("wide", _WIDE, "This asks for a shuffle: rows are dealt into new partitions.")
    REUSED = (
        "wide",
        _EITHER,
        "On its own this step shuffles, so the textbook answer is wide. Here an earlier step has "
        "already put the rows where they need to be, and Spark skips the shuffle. Both labels "
        "count.",
    )
    ALL_PAIRS = (
        "wide",
        _EITHER,
        "The plan shows no shuffle, yet every partition of one side must meet every partition of "
        "the other. The textbook answer is wide; both labels count.",
    )
    LIMIT = (
        "wide",
        _EITHER,
        "Counting off rows gathers them into one partition, though the plan shows no shuffle when "
        "this comes last. The textbook answer is wide; both labels count.",
    )
    BROADCAST = (
        "narrow",
        _EITHER,
        "One side is copied whole to every executor, so the other side's rows stay where they "
        "are. The usual textbook answer is narrow; data does travel, so both labels count.",
    )
    COALESCE = (
        "narrow",
        _EITHER,
        "Partitions are merged without a shuffle, though one output partition reads several "
        "inputs. The usual textbook answer is narrow; both labels count.",
    )
    NONE = (
        "narrow",
        _NARROW,
        "Each output partition is made from one input partition, so no row has to move.",
    )
    UNKNOWN = (
        None,
        _EITHER,
        "Spark could not plan this step apart from the others, so both labels count.",
    )

    def __init__(self, kind: Kind | None, accepted: tuple[Kind, ...], reason: str) -> None:
        self.kind = kind
        self.accepted = accepted
        self.reason = reason
