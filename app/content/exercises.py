"""Loads one exercise from its folder."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa

from app.content.datasets import (
    Dataset,
    Datasets,
    load_datasets,
    load_files,
    load_rows,
    read_python,
)
from app.content.folder import CourseFolder, TomlFile
from app.content.markdown import parse_document, render
from app.content.models import Case, Comparison, Exercise, Generator, Language, OrderKey
from app.content.problems import suggestion
from app.content.schemas import ID_PATTERN, CaseSpec, ComparisonSpec, ExerciseSpec
from app.content.toml_lines import KeyPath

VISIBLE_CASE_ID = "visible"
_SUFFIXES: dict[Language, str] = {"python": ".py", "sql": ".sql"}


def load_exercise(folder: CourseFolder, directory: Path, shared: Datasets) -> Exercise | None:
    settings = directory / "exercise.toml"
    if not re.fullmatch(ID_PATTERN, directory.name):
        folder.report(settings, 1, "Name the folder with lower-case letters, digits and hyphens.")
    task_html = _task(folder, directory / "task.md")
    starters, solutions = _programs(folder, directory)
    known = shared | load_datasets(folder, directory / "datasets")
    file = folder.read_toml(settings, ExerciseSpec)
    if file is None:
        return None
    spec = file.spec
    for index, name in enumerate(spec.tables):
        if name not in known:
            file.report(
                ("tables", index), f"There is no dataset `{name}`.{suggestion(name, known)}"
            )
    datasets = {name: dataset for name in spec.tables if (dataset := known.get(name))}

    visible = _case(file, ("visible",), VISIBLE_CASE_ID, spec.visible, datasets)
    cases = [visible]
    for index, hidden in enumerate(spec.hidden):
        if any(case.id == hidden.id for case in cases):
            file.report(("hidden", index, "id"), f"Another case is already called `{hidden.id}`.")
        cases.append(_case(file, ("hidden", index), hidden.id, hidden, datasets))

    tables = tuple(dataset.table for dataset in datasets.values())
    return Exercise(
        id=directory.name,
        version=_digest((spec, task_html, starters, solutions, tables), cases),
        title=spec.title,
        task_html=task_html,
        starters=starters,
        solutions=solutions,
        tables=tables,
        visible_case=visible,
        hidden_cases=tuple(cases[1:]),
        comparison=_comparison(spec.comparison),
        labelled=spec.labelled,
        label_weight=spec.label_weight,
        open=spec.open,
    )


def _task(folder: CourseFolder, path: Path) -> str:
    return render(token for node in parse_document(folder, path) for token in node.to_tokens())


def _programs(
    folder: CourseFolder, directory: Path
) -> tuple[dict[Language, str], dict[Language, str]]:
    starters: dict[Language, str] = {}
    solutions: dict[Language, str] = {}
    for language, suffix in _SUFFIXES.items():
        starter, solution = directory / f"starter{suffix}", directory / f"solution{suffix}"
        if starter.exists() or solution.exists():
            # A starter may be broken on purpose, so only the solution has to compile.
            starters[language] = folder.read_text(starter) or ""
            source = (
                read_python(folder, solution) if suffix == ".py" else folder.read_text(solution)
            )
            solutions[language] = source or ""
    if not solutions:
        folder.report(
            directory / "solution.py", 1, "An exercise needs solution.py or solution.sql."
        )
    return starters, solutions


def _case(
    file: TomlFile[ExerciseSpec],
    key: KeyPath,
    case_id: str,
    spec: CaseSpec,
    datasets: Mapping[str, Dataset],
) -> Case:
    rows = {name: dataset.rows for name, dataset in datasets.items()}
    for name, source in spec.rows.items():
        place = (*key, "rows", name)
        if name in datasets:
            schema = datasets[name].schema
            rows[name] = load_rows(file, place, source, schema, visible=key == ("visible",))
        elif name not in file.spec.tables:
            file.report(place, f"`{name}` is not in `tables`.{suggestion(name, file.spec.tables)}")
    return Case(case_id, spec.description, rows, load_files(file, (*key, "files"), spec.files))


def _comparison(spec: ComparisonSpec) -> Comparison:
    return Comparison(
        order_by=tuple(OrderKey(**key.model_dump()) for key in spec.order_by),
        exact_types=spec.exact_types,
        exact_names=spec.exact_names,
        column_order=spec.column_order,
        unordered_arrays=tuple(spec.unordered_arrays),
    )


def _digest(definition: object, cases: Iterable[Case]) -> str:
    """Covers what was loaded, so an edit to a shared dataset makes a new version too."""
    digest = hashlib.sha256(repr(definition).encode())
    for case in cases:
        for rows in case.rows.values():
            digest.update(_content(rows))
        for path, data in case.files.items():
            digest.update(f"{path}:{len(data)}:".encode() + data)
    return digest.hexdigest()[:16]


def _content(rows: pa.Table | Generator) -> bytes:
    if isinstance(rows, Generator):
        return rows.source.encode()
    return b"".join(batch.serialize().to_pybytes() for batch in rows.to_batches())
