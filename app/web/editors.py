"""What a page hands to its editors. Solutions and hidden rows are never part of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from app.classes.withholding import withheld_from
from app.content.models import Article, Case, Course, Example, Exercise, Generator, Language, Table
from app.db.tables import Draft, User
from app.grading.report import TableView
from app.grading.views import table_view
from app.jobs import submissions
from app.progress import drafts, hints

PREVIEW_ROWS = 20


@dataclass(frozen=True, slots=True)
class Workspace:
    """The tables beside an editor, and the state that its script starts from."""

    tables: list[tuple[Table, TableView | None]]
    files: list[str]
    state: dict[str, Any]


def _schemas(tables: Iterable[Table]) -> dict[str, dict[str, str]]:
    """Column types by column name, under each name of each table."""
    return {
        name: {column.name: column.type for column in table.columns}
        for table in tables
        for name in (table.name, table.qualified_name)
        if name
    }


def for_exercise(
    session: Session, user: User | None, exercise: Exercise, item_id: int | None = None
) -> Workspace:
    """For practice, or for an item of an assignment."""
    return for_exercises(session, user, [exercise], item_id)[exercise.id]


def for_exercises(
    session: Session, user: User | None, exercises: Sequence[Exercise], item_id: int | None = None
) -> dict[str, Workspace]:
    """In as few queries for a whole lesson as for one exercise."""
    ids = [exercise.id for exercise in exercises]
    withheld = withheld_from(session, user)
    saved = drafts.by_place(session, user, list(map(drafts.exercise_place, ids)))
    taken = hints.taken_by_exercise(session, user, ids)
    attempts = submissions.attempts_by_exercise(session, user, ids, item_id)
    return {
        exercise.id: _for_exercise(
            exercise,
            saved[drafts.exercise_place(exercise.id)],
            hints=hints.shown(exercise, taken, withheld).model_dump(),
            attempts=to_jsonable_python(attempts[exercise.id]),
            assigned=to_jsonable_python(None if item_id else withheld.open.get(exercise.id)),
        )
        for exercise in exercises
    }


def _for_exercise(exercise: Exercise, saved: list[Draft], **state: Any) -> Workspace:
    workspace = _workspace(
        exercise.tables,
        exercise.visible_case,
        exercise.starters,
        saved,
        id=exercise.id,
        labelled=exercise.labelled,
        readOnly=exercise.kind == "classify",
        **state,
    )
    if exercise.kind == "classify":
        # The author may have changed the given code since, and the learner could not follow.
        for language, draft in workspace.state["drafts"].items():
            draft["source"] = exercise.starters[language]
    return workspace


def for_playground(session: Session, user: User | None, course: Course) -> Workspace:
    saved = drafts.newest_first(session, user, drafts.PLAYGROUND)
    return _workspace(course.tables, course.playground, _playground_starters(course), saved)


def for_examples(course: Course, lesson: Article) -> dict[str, dict[str, Any]]:
    schemas = _schemas(course.tables)
    return {
        block.id: {
            "schemas": schemas,
            "starters": {snippet.language: snippet.source.rstrip() for snippet in block.snippets},
            "outputs": {snippet.language: snippet.output for snippet in block.snippets},
            "errors": {snippet.language: snippet.error for snippet in block.snippets},
        }
        for block in lesson.blocks
        if isinstance(block, Example)
    }


def _workspace(
    tables: tuple[Table, ...],
    case: Case,
    starters: Mapping[Language, str],
    saved: list[Draft],
    **state: Any,
) -> Workspace:
    usable = [draft for draft in saved if draft.language in starters]
    state |= {
        "schemas": _schemas(tables),
        "starters": dict(starters),
        "language": usable[0].language if usable else next(iter(starters)),
        "drafts": {d.language: {"source": d.source, "labels": d.labels} for d in usable},
    }
    previews = [(table, _preview(case, table)) for table in tables]
    return Workspace(previews, sorted(case.files), state)


def _preview(case: Case, table: Table) -> TableView | None:
    rows = case.rows[table.name]
    return None if isinstance(rows, Generator) else table_view(rows, PREVIEW_ROWS)


def _playground_starters(course: Course) -> dict[Language, str]:
    name = course.tables[0].name if course.tables else None
    frame = name or "spark.range(10)"
    return {
        "python": (
            "from pyspark.sql import functions as F\n\n"
            "# Assign `result` to see its rows, and which of its steps shuffle.\n"
            f"result = {frame}.limit(10)\n"
        ),
        "sql": f"SELECT *\nFROM {name or 'range(10)'}\nLIMIT 10\n",
    }
