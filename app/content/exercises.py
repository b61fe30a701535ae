"""Loads one exercise from its folder."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import get_args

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
from app.content.markdown import parse_document, parse_text, render_nodes
from app.content.models import (
    Case,
    Comparison,
    Exercise,
    Generator,
    Language,
    OrderKey,
    Requirement,
    Rule,
    WrongAnswer,
)
from app.content.problems import suggestion
from app.content.schemas import ID_PATTERN, CaseSpec, ComparisonSpec, ExerciseSpec
from app.content.toml_lines import KeyPath

VISIBLE_CASE_ID = "visible"
MIN_HIDDEN_CASES = 3
SUFFIXES: dict[Language, str] = {"python": ".py", "sql": ".sql"}


def load_exercise(folder: CourseFolder, directory: Path, shared: Datasets) -> Exercise | None:
    settings = directory / "exercise.toml"
    folder.memo.depend_on(directory)
    if not re.fullmatch(ID_PATTERN, directory.name):
        folder.report(settings, 1, "Name the folder with lower-case letters, digits and hyphens.")
    task_html = render_nodes(parse_document(folder, directory / "task.md"))
    known = shared | load_datasets(folder, directory / "datasets")
    file = folder.read_toml(settings, ExerciseSpec)
    if file is None:
        return None
    spec = file.spec
    starters, solutions = _programs(folder, directory, given=spec.kind == "classify")
    requirements = _requirements(spec)
    wrong_answers = _wrong_answers(file)
    _check_marks(file, planned=bool(requirements))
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
        version=_digest((spec, task_html, starters, solutions, tables, wrong_answers), cases),
        title=spec.title,
        task_html=task_html,
        starters=starters,
        solutions=solutions,
        tables=tables,
        visible_case=visible,
        hidden_cases=tuple(cases[1:]),
        comparison=_comparison(spec.comparison),
        labelled=spec.labelled,
        label_weight=1 if spec.kind == "classify" else spec.label_weight,
        open=spec.open,
        private=spec.private,
        kind=spec.kind,
        hints=tuple(_html(file, ("hints", index), hint) for index, hint in enumerate(spec.hints)),
        explanation_html=_html(file, ("explanation",), spec.explanation),
        wrong_answers=wrong_answers,
        requirements=requirements,
        plan_weight=spec.plan_weight if requirements else 0,
        harmless_changes=spec.harmless_changes,
    )


def _html(file: TomlFile[ExerciseSpec], key: KeyPath, markdown: str) -> str:
    return render_nodes(
        parse_text(file.folder, file.path, markdown, lambda _, message: file.report(key, message))
    )


def _requirements(spec: ExerciseSpec) -> tuple[Requirement, ...]:
    settings = spec.plan.model_dump(exclude_defaults=True)
    return tuple(
        Requirement(rule, None if settings[rule] is True else settings[rule])
        for rule in get_args(Rule)
        if rule in settings
    )


def _check_marks(file: TomlFile[ExerciseSpec], *, planned: bool) -> None:
    """What each kind of exercise needs in order to be marked."""
    spec = file.spec
    if spec.kind == "classify":
        if not spec.labelled or planned or spec.wrong:
            file.report(
                ("kind",),
                "A `classify` exercise marks labels alone, so it takes no `plan`, "
                "`wrong` or `labelled = false`.",
            )
        return
    if len(spec.hidden) < MIN_HIDDEN_CASES:
        file.report(("hidden",), f"An exercise needs {MIN_HIDDEN_CASES} or more `hidden` cases.")
    if spec.kind == "cheaper" and not planned:
        file.report(("kind",), "A `cheaper` exercise needs a `plan`, to say what cheaper means.")
    if not planned and "plan_weight" in spec.model_fields_set:
        file.report(("plan_weight",), "`plan_weight` needs a `plan` with a requirement in it.")
    if planned and spec.labelled and spec.plan_weight + spec.label_weight >= 1:
        file.report(("plan_weight",), "The labels and the plan leave no marks for the output.")


def _wrong_answers(file: TomlFile[ExerciseSpec]) -> tuple[WrongAnswer, ...]:
    languages = {suffix: language for language, suffix in SUFFIXES.items()}
    answers: dict[str, WrongAnswer] = {}
    for index, spec in enumerate(file.spec.wrong):
        key = ("wrong", index, "file")
        if (path := file.locate(key, spec.file)) is None:
            continue
        if path.suffix not in languages:
            file.report(key, "A wrong answer is a .py or .sql file.")
        elif path.stem in answers:
            file.report(key, f"Another wrong answer is already called `{path.stem}`.")
        else:
            source = file.folder.read_text(path) or ""
            message = " ".join(spec.message.split())
            answers[path.stem] = WrongAnswer(
                path.stem, languages[path.suffix], source, message, file.folder.name_of(path)
            )
    return tuple(answers.values())


def _programs(
    folder: CourseFolder, directory: Path, *, given: bool
) -> tuple[dict[Language, str], dict[Language, str]]:
    starters: dict[Language, str] = {}
    solutions: dict[Language, str] = {}
    for language, suffix in SUFFIXES.items():
        starter = directory / f"starter{suffix}"
        # A pipeline that is given to be classified is its own solution.
        solution = starter if given else directory / f"solution{suffix}"
        if starter.exists() or solution.exists():
            # A starter may be broken on purpose, so only the solution has to compile.
            starters[language] = folder.read_text(starter) or ""
            source = (
                read_python(folder, solution) if suffix == ".py" else folder.read_text(solution)
            )
            solutions[language] = source or ""
    if not solutions:
        name = "starter" if given else "solution"
        folder.report(directory / f"{name}.py", 1, f"An exercise needs {name}.py or {name}.sql.")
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
    files = load_files(file, (*key, "files"), spec.files)
    return Case(case_id, spec.description, rows, files, spec.weight)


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
