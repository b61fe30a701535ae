"""Proposes a visible sample and hidden cases from one real table."""

import io
import json
import random
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import tomli_w

from app.authoring.inference import Inferred

SAMPLE_ROWS = 12
_FEW_VALUES = 50

Files = dict[str, str | bytes]  # by relative path


@dataclass(frozen=True, slots=True)
class Proposal:
    files: Files  # within the exercise's folder
    hidden_cases: str  # for exercise.toml


def propose(name: str, data: Inferred) -> Proposal:
    rows = data.rows
    chosen = random.Random(name).sample(range(len(rows)), min(SAMPLE_ROWS, (len(rows) + 1) // 2))
    files = dataset_files(name, data, rows.take(pa.array(sorted(chosen), pa.int64())))
    edges, content = _editable(f"cases/{name}_edges", rows.take(_edge_rows(rows)))
    files |= {edges: content, f"cases/{name}_whole.parquet": _as_parquet(rows)}
    cases = (
        ("edges", "Nulls, and the smallest, largest and rarest values", _rows_setting(edges)),
        ("empty", "No rows at all", "{ empty = true }"),
        ("whole", f"All {len(rows):,} rows", f'"cases/{name}_whole.parquet"'),
    )
    hidden = (
        f'[[hidden]]\nid = "{case}"\ndescription = "{about}"\nrows.{name} = {source}\n'
        for case, about, source in cases
    )
    return Proposal(files, "\n".join(hidden))


def dataset_files(name: str, data: Inferred, rows: pa.Table) -> Files:
    file, content = _editable(name, rows)
    columns = "".join(
        f"    {{ name = {toml_text(column.name)}, type = {toml_text(column.type)} }},\n"
        for column in data.columns
    )
    declaration = f"rows = {_rows_setting(file)}\ncolumns = [\n{columns}]\n"
    return {f"datasets/{name}.toml": declaration, f"datasets/{file}": content}


def toml_text(text: str) -> str:
    return tomli_w.dumps({"x": text}).removeprefix("x = ").rstrip()


def _edge_rows(rows: pa.Table) -> pa.Array:
    places = set()
    for column in rows.columns:
        places.add(pc.index(column.is_null(), True).as_py())
        if pa.types.is_nested(column.type):
            continue
        measures = [column, pc.utf8_length(column)] if pa.types.is_string(column.type) else [column]
        for measure in measures:
            for extreme in pc.min_max(measure).values():
                places.add(pc.index(measure, extreme).as_py())
        if 0 < len(counts := pc.value_counts(column)) <= _FEW_VALUES:
            rarest = counts.field("values")[pc.sort_indices(counts.field("counts"))[0].as_py()]
            places.add(pc.index(column, rarest).as_py())
    return pa.array(sorted(places - {-1}), pa.int64())


def _rows_setting(file: str) -> str:
    return f'{{ file = "{file}", decimal_mark = "." }}' if file.endswith(".jsonl") else f'"{file}"'


def _editable(stem: str, rows: pa.Table) -> tuple[str, str | bytes]:
    """JSON Lines, to which an author can add a row, unless Parquet alone will do."""
    if not 0 < len(rows) <= 1000 or any("binary" in str(kind) for kind in rows.schema.types):
        return f"{stem}.parquet", _as_parquet(rows)
    records: list[Any] = rows.to_pylist(maps_as_pydicts="lossy")
    lines = (json.dumps(row, default=str, ensure_ascii=False) + "\n" for row in records)
    return f"{stem}.jsonl", "".join(lines)


def _as_parquet(rows: pa.Table) -> bytes:
    sink = io.BytesIO()
    pq.write_table(rows, sink, compression="zstd")
    return sink.getvalue()
