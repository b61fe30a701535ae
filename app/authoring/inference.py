"""Reads a file whose columns nobody has declared, and proposes their names and types."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import ValidationError

from app.authoring.refusal import NotPossible
from app.content.ddl import parse_type, spell_type
from app.content.folder import CourseFolder
from app.content.models import Column
from app.content.problems import CourseError, CourseProblem, suggestion
from app.content.rows.cells import USUAL_NULLS
from app.content.rows.reader import FORMATS, DataFile
from app.content.schemas import RowsSpec

_WHOLE = r"[-+]?(0|[1-9]\d{0,17})"
_NUMBER = r"[-+−]?(0|[1-9]\d{0,12}([.,'’ \x{a0}\x{202f}]\d{3})*)?([.,]\d+)?"  # noqa: RUF001
_EXPONENT = r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = (
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}"
    rf"|\d\d?[- ]{_MONTH}[- ](\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}})"
)
_TIME = r"[ T]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?(Z| ?[-+]\d\d:?\d\d)?"
_DAY_FORMATS = [
    *(order.replace("/", mark) for order in ("%d/%m/%Y", "%m/%d/%Y") for mark in "/-"),
    *("%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%d %B %Y"),
]
_TIME_FORMATS = (" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_MOST_PLACES = 4


@dataclass(frozen=True, slots=True)
class Inferred:
    columns: tuple[Column, ...]
    rows: pa.Table
    problems: tuple[CourseProblem, ...]  # with any, `rows` is not to be used


def reading_options(**given: object) -> RowsSpec:
    """The fields of a dataset's `rows` that an author has filled in."""
    try:
        return RowsSpec.model_validate({"file": "data"} | {k: v for k, v in given.items() if v})
    except ValidationError as error:
        first = error.errors()[0]
        raise NotPossible(f"`{first['loc'][0]}`: {first['msg']}.") from error


def infer(path: Path, options: RowsSpec, types: Mapping[str, str]) -> Inferred:
    """`types` overrules the proposal. Raises CourseError if the file has no columns to show."""
    if path.suffix.lower() not in FORMATS:
        raise NotPossible(f"Rows are read from {', '.join(FORMATS)}, not from `{path.name}`.")
    path = path.resolve()
    folder = CourseFolder(path.parent)
    file = DataFile(folder, path, options)
    found = file.found_schema()
    if found is None:
        raise CourseError(folder.problems)
    names = list(map(column_name, found.names))
    for name in types.keys() - set(names):
        raise NotPossible(f"The file has no column `{name}`.{suggestion(name, names)}")
    for name in (name for place, name in enumerate(names) if not name or name in names[:place]):
        raise NotPossible(f"Each column needs a heading of its own, but `{name}` is not one.")
    for name, ddl in types.items():
        try:
            parse_type(ddl)
        except ValueError as error:
            raise NotPossible(f"Column `{name}`: {error}") from error

    def declared(proposals: list[str]) -> tuple[tuple[Column, ...], pa.Schema]:
        pairs = zip(names, proposals, strict=True)
        columns = tuple(Column(name, types.get(name, ddl)) for name, ddl in pairs)
        return columns, pa.schema((column.name, parse_type(column.type)) for column in columns)

    try:
        columns, schema = declared(list(map(spell_type, found.types)))
        cells = file.cells(schema)
        if cells is None:
            raise CourseError(folder.problems)
        if file.format != "parquet":
            quoted = file.format == "json"
            columns, schema = declared([_type_of(x, options, quoted) for x in cells.columns])
            options = _with_date_formats(options, schema, cells.columns)
    except ValueError as error:
        raise NotPossible(str(error)) from error
    return Inferred(columns, file.table(cells, schema, options), tuple(folder.problems))


def column_name(heading: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return "_".join(re.findall(r"[^\W_]+", words.lower()))


def _type_of(cells: list[Any], options: RowsSpec, quoted: bool) -> str:
    """Goes by the look of the values. One that does not fit is reported when it is converted."""
    present = [cell for cell in cells if cell is not None]
    if present and all(isinstance(cell, list) for cell in present):
        return f"array<{_type_of([x for cell in present for x in cell], options, quoted)}>"
    if present and all(isinstance(cell, dict) for cell in present):
        keys = {key: None for cell in present for key in cell}
        fields = (f"`{k}`: {_type_of([x.get(k) for x in present], options, quoted)}" for k in keys)
        return f"struct<{', '.join(fields)}>"
    texts = _texts(present, options)

    def all_are(pattern: str) -> bool:
        return bool(pc.all(pc.match_substring_regex(texts, f"^({pattern})$")).as_py())

    def any_has(pattern: str) -> bool:
        return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())

    # A stray word must not quietly turn a column of numbers or dates into text.
    for pattern in (_NUMBER, f"{_DAY}({_TIME})?"):
        fitting = texts.filter(pc.match_substring_regex(texts, f"^({pattern})$"))
        if 2 * len(fitting) > len(texts) and not any_has(r"^0\d+$|^\d{14,}$|\d[eE][-+]?\d"):
            texts = fitting
    if any(isinstance(cell, Decimal) and not cell.is_finite() for cell in present):
        return "double"
    if all_are(_DAY):
        return "date"
    if all_are(f"{_DAY}({_TIME})?"):
        return "timestamp"
    if quoted and all(isinstance(cell, str) for cell in present):
        return "string"
    if all_are("(?i:true|false|yes|no)"):
        return "boolean"
    if all_are(_WHOLE):
        return "bigint" if any_has(r"\d{10}") else "int"
    if all_are(_NUMBER) and not any_has(rf"[.,]\d{{{_MOST_PLACES + 1}}}"):
        places = (count for count in range(_MOST_PLACES, 2, -1) if any_has(rf"[.,]\d{{{count}}}$"))
        return f"decimal(18,{next(places, 2)})"
    if all_are(_EXPONENT) and not any_has(r"^0\d|^\d{19,}$"):  # those are ids
        return "double"
    return "string"


def _texts(cells: list[Any], options: RowsSpec) -> pa.Array:
    """The distinct values, without those that look like a word for null."""
    shown = (f"{cell:f}" if isinstance(cell, Decimal) else str(cell).strip() for cell in cells)
    nulls = {"", *USUAL_NULLS, *(word.lower() for word in options.null_values or ())}
    return pa.array([text for text in set(shown) if text.lower() not in nulls], pa.string())


def _with_date_formats(options: RowsSpec, schema: pa.Schema, columns: list[Any]) -> RowsSpec:
    """One 31/01/2025 settles what 01/02/2025 means in the rest of the file."""
    moments = [day + time for day in _DAY_FORMATS for time in _TIME_FORMATS]
    for option, holds, patterns in (
        ("date_format", pa.types.is_date, _DAY_FORMATS),
        ("timestamp_format", pa.types.is_timestamp, moments),
    ):
        cells = [
            x for field, xs in zip(schema, columns, strict=True) if holds(field.type) for x in xs
        ]
        texts = _texts([cell for cell in cells if cell is not None], options).to_pylist()
        for text in texts:
            patterns = [pattern for pattern in patterns if _fits(text, pattern)]
            if len(patterns) < 2:
                break
        if getattr(options, option) is None and len(patterns) == 1:
            options = options.model_copy(update={option: patterns[0]})
    return options


def _fits(text: str, pattern: str) -> bool:
    with suppress(ValueError):
        return bool(datetime.strptime(text, pattern))
    return False
