"""A working start for a course, a lesson or an exercise. Each passes `check` as it is."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from jinja2 import Environment, PackageLoader, StrictUndefined

from app.authoring import json_schemas
from app.authoring.cases import Files, dataset_files, propose, toml_text
from app.authoring.inference import Inferred, column_name, infer
from app.authoring.refusal import NotPossible
from app.content.datasets import can_name_a_table
from app.content.markdown import ENTRY_FILE, LESSON_FILE
from app.content.models import ExerciseKind
from app.content.problems import CourseError
from app.content.schemas import ID_PATTERN, RowsSpec

_EXAMPLE_DATA = Path(__file__).with_name("templates") / "sales.csv"
_LONGEST_ID = 60
_templates = Environment(
    loader=PackageLoader("app.authoring"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["toml"] = toml_text


def course_files(title: str) -> Files:
    exercise = "count-the-sales"
    return {
        "course.toml": _fill("course.toml", title=title),
        "lessons/01-first-steps.md": _fill("lesson.md", title="First steps", exercise=exercise),
        **exercise_files(exercise),
        **json_schemas.schema_files(),
    }


def lesson_files(lesson_id: str, others: Iterable[str | Path]) -> Files:
    """`others` are the files under `lessons/`."""
    _check_id(lesson_id)
    taken = [name for x in others if (name := LESSON_FILE.fullmatch(Path(x).name))]
    if any(name["id"] == lesson_id for name in taken):
        raise NotPossible(f"There is already a lesson `{lesson_id}`.")
    number = 1 + max((int(name["number"]) for name in taken), default=0)
    text = _fill("lesson.md", title=_title(lesson_id), exercise=None)
    return {f"lessons/{number:02}-{lesson_id}.md": text}


def entry_files(name: str) -> Files:
    if not ENTRY_FILE.fullmatch(f"{name}.md") or len(name) > _LONGEST_ID:
        raise NotPossible("Name an entry with letters, digits, `-` and `_`, such as withColumn.")
    return {f"reference/{name}.md": _fill("entry.md", name=name)}


def exercise_files(
    exercise_id: str,
    kind: ExerciseKind = "write",
    table: str = "sales",
    data: Inferred | None = None,
) -> Files:
    _check_id(exercise_id)
    data = data or infer(_EXAMPLE_DATA, RowsSpec(file=_EXAMPLE_DATA.name), {})
    _check_table(table, data)
    if len(data.rows) < 2:
        raise NotPossible("An exercise needs a file with two rows or more.")
    proposal = propose(table, data)
    context = {
        "title": _title(exercise_id),
        "kind": kind,
        "table": table,
        "column": _grouping_column(data.rows),
        "hidden_cases": proposal.hidden_cases,
    }
    names = ["exercise.toml", "task.md", "starter.py"]
    if kind == "classify":
        files = {name: x for name, x in proposal.files.items() if name.startswith("datasets/")}
    else:
        files = proposal.files
        names += ["solution.py", "wrong/unnamed-count.py"]
    files |= {name: _fill(Path(name).name, **context) for name in names}
    return {f"exercises/{exercise_id}/{name}": content for name, content in files.items()}


def shared_dataset_files(table: str, data: Inferred) -> Files:
    _check_table(table, data)
    return dataset_files(table, data, data.rows)


def table_name(file_name: str) -> str:
    name = column_name(Path(file_name).stem)
    return name if can_name_a_table(name) else "records"


def write_new(root: Path, files: Files) -> None:
    for name in files:
        if (root / name).exists():
            raise NotPossible(f"`{name}` already exists. Choose another name.")
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def _fill(file: str, **context: object) -> str:
    return _templates.get_template(f"{file}.jinja").render(context)


def _check_id(name: str) -> None:
    if not re.fullmatch(ID_PATTERN, name) or len(name) > _LONGEST_ID:
        raise NotPossible(
            f"An id is up to {_LONGEST_ID} lower-case letters, digits and hyphens: late-orders."
        )


def _check_table(name: str, data: Inferred) -> None:
    if data.problems:
        raise CourseError(data.problems)
    if not can_name_a_table(name):
        raise NotPossible(f"`{name}` cannot be a table's variable. Use a name like web_events.")


def _title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _grouping_column(rows: pa.Table) -> str:
    """The one with the fewest values, but more than one."""
    simple = [x.name for x in rows.schema if not pa.types.is_nested(x.type) and x.name != "count"]
    if not simple:
        raise NotPossible("The file needs a column that is not an array, a map or a struct.")
    counts = {name: pc.count_distinct(rows[name]).as_py() for name in simple}
    return str(min(simple, key=lambda name: (counts[name] < 2, counts[name])))
