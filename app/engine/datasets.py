"""Input tables, held in the JVM as partitions whose size and contents the optimizer cannot see."""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from app.connect.arrow import from_stream, to_stream
from app.connect.protos import build, proto
from app.engine.errors import java_errors
from app.engine.jvm import Jvm
from app.engine.profiles import GRADING, INPUT_PARTITIONS
from app.engine.session import Session

_MOST_BYTES = 256 * 2**20
_ROWS_AT_ONCE = 50_000  # a whole large table would be held several times over while it loads
_MOST_DATASETS = 2_000


@dataclass(frozen=True, slots=True)
class Dataset:
    digest: str
    rows: Any  # an RDD
    schema: Any
    size: int


class Datasets:
    """The least recently used are forgotten. Workers send them again when asked."""

    def __init__(self, jvm: Jvm) -> None:
        settings = GRADING | {"spark.sql.leafNodeDefaultParallelism": str(INPUT_PARTITIONS)}
        self._loader = Session.create(jvm, settings, jvm.folder / "warehouse")
        self._held: OrderedDict[str, Dataset] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, digest: str) -> Dataset | None:
        with self._lock:
            if digest in self._held:
                self._held.move_to_end(digest)
            return self._held.get(digest)

    def load(self, digest: str, stream: bytes) -> Dataset:
        table = from_stream(stream)
        parts = []
        for start in range(0, max(table.num_rows, 1), _ROWS_AT_ONCE):
            data = to_stream(table.slice(start, _ROWS_AT_ONCE))
            frame = self._loader.frame(build(proto.Relation, local_relation={"data": data}))
            with java_errors():
                # Otherwise every task would carry its rows with it.
                parts.append(frame.localCheckpoint())
        with java_errors():
            whole, *others = parts
            for part in others:
                whole = whole.union(part)
            if others:
                whole = whole.coalesce(INPUT_PARTITIONS).localCheckpoint(False)
                whole.count()
            rows = whole.queryExecution().analyzed().rdd()
            dataset = Dataset(digest, rows, frame.schema(), len(stream))
        with self._lock:
            self._held[digest] = dataset
            while len(self._held) > _MOST_DATASETS or self._bytes_held() > _MOST_BYTES:
                self._held.popitem(last=False)
        return dataset

    def _bytes_held(self) -> int:
        return sum(dataset.size for dataset in self._held.values())
