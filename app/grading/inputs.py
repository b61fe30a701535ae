"""A case's tables and files, ready for the engine."""

import hashlib
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from app.connect.arrow import from_stream, to_stream
from app.content.models import Table
from app.engine.protocol import Input, Inputs


@dataclass(frozen=True, slots=True)
class CaseInputs:
    tables: Inputs
    streams: Mapping[str, bytes]  # by digest
    files: Mapping[str, bytes]


def case_inputs(
    tables: Iterable[Table], rows: Mapping[str, pa.Table], files: Mapping[str, bytes]
) -> CaseInputs:
    inputs, streams = [], {}
    for table in tables:
        stream = to_stream(rows[table.name])
        digest = hashlib.sha256(stream).hexdigest()
        streams[digest] = stream
        inputs.append(Input(name=table.name, qualified_name=table.qualified_name, digest=digest))
    return CaseInputs(tuple(inputs), streams, files)


def rows_of(inputs: CaseInputs) -> dict[str, pa.Table]:
    return {table.name: from_stream(inputs.streams[table.digest]) for table in inputs.tables}


def scrambled(rows: pa.Table, seed: str) -> pa.Table:
    """So that an answer which leans on the order of its input fails, and fails every time."""
    in_order = list(range(rows.num_rows))
    order, generator = in_order.copy(), random.Random(seed)
    while len(order) > 1 and order == in_order:
        generator.shuffle(order)
    return rows.take(pa.array(order, pa.int64()))
