"""Datasets: a table's declared columns, and the rows and files that a case gives it."""

import keyword
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from app.content.ddl import parse_type
from app.content.folder import CourseFolder, TomlFile
from app.content.models import Column, Generator, Table
from app.content.rows.reader import FORMATS, read_rows
from app.content.schemas import NAME_PATTERN, DatasetSpec, RowsSpec
from app.content.toml_lines import KeyPath

_TAKEN_NAMES = ("spark", "result", "display")


@dataclass(frozen=True, slots=True, eq=False)
class Dataset:
    table: Table
    schema: pa.Schema
    rows: pa.Table


# None stands for a dataset whose problems have been reported, so that its users add no more.
Datasets = dict[str, Dataset | None]


def load_datasets(folder: CourseFolder, directory: Path) -> Datasets:
    folder.memo.depend_on(directory)
    return {
        path.stem: folder.memo.remember(path, partial(_load_dataset, folder, path))
        for path in sorted(directory.glob("[!.]*.toml"))
    }


def can_name_a_table(name: str) -> bool:
    taken = keyword.iskeyword(name) or name in _TAKEN_NAMES
    return re.fullmatch(NAME_PATTERN, name) is not None and not taken


def _load_dataset(folder: CourseFolder, path: Path) -> Dataset | None:
    name = path.stem
    if not can_name_a_table(name):
        folder.report(
            path, 1, f"`{name}` cannot be a table's variable. Use a name like web_events."
        )
    file = folder.read_toml(path, DatasetSpec)
    if file is None:
        return None
    spec = file.spec
    names = [column.name.lower() for column in spec.columns]
    for index, column_name in enumerate(names):
        if column_name in names[:index]:
            file.report(("columns", index), f"The column `{column_name}` appears twice.")
            return None
    schema = pa.schema((column.name, parse_type(column.type)) for column in spec.columns)
    rows = load_rows(file, ("rows",), spec.rows, schema, visible=True)
    columns = tuple(Column(**column.model_dump()) for column in spec.columns)
    return Dataset(Table(name, columns, spec.description, spec.qualified_name), schema, rows)


def load_rows(
    file: TomlFile[Any], key: KeyPath, spec: RowsSpec, schema: pa.Schema, *, visible: bool
) -> pa.Table | Generator:
    path = file.locate(key, spec.file) if spec.file else None
    if path is None:
        return schema.empty_table()
    if path.suffix.lower() in FORMATS:
        read = partial(read_rows, file.folder, path, schema, spec)
        return file.folder.memo.remember((path, schema, repr(spec)), read)
    if path.suffix != ".py":
        file.report(key, f"Rows are read from {', '.join(FORMATS)} or .py, not from `{path.name}`.")
    elif visible:
        file.report(key, "Only a hidden case can use a generator, since these rows are shown.")
    else:
        return Generator(read_python(file.folder, path), schema, file.folder.name_of(path))
    return schema.empty_table()


def read_python(folder: CourseFolder, path: Path) -> str:
    source = folder.read_text(path) or ""
    try:
        compile(source, path.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        folder.report(path, line, f"This is not valid Python: {error.args[0]}.")
    return source


def load_files(file: TomlFile[Any], key: KeyPath, relative: str | None) -> dict[str, bytes]:
    """Everything in a folder, by the path at which a script reads it."""
    directory = file.locate(key, relative) if relative else None
    if directory is None:
        return {}
    if not directory.is_dir():
        file.report(key, f"`{relative}` should be a folder.")
    for inner in directory.glob("**/"):
        file.folder.memo.depend_on(inner)
    return {
        path.relative_to(directory).as_posix(): file.folder.read_bytes(path) or b""
        for path in authored_files(directory)
    }


def authored_files(directory: Path) -> list[Path]:
    """The files under a folder, without what editors and Python leave there."""
    return sorted(
        path
        for path in directory.rglob("*")
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(directory).parts
        )
    )
