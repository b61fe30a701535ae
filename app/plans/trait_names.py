"""Kept apart from `traits`, so that a worker can name them without importing PySpark."""

from typing import Literal

Trait = Literal[
    "shuffle",
    "join",
    "broadcast_join",
    "python",
    "all_pairs",
    "unpartitioned_window",
    "filter",
    "filtered_scan",
    "collect",
]
