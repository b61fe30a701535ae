"""Stores a small database of today's schema, which the tests open after every later migration."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from sqlalchemy import JSON, Column, insert, select
from sqlalchemy.orm import Session

from app.bench.big_class import fill_class
from app.content.loader import load_course
from app.db.database import FILE_NAME, open_database, schema_of
from app.db.tables import Base, User, UtcDateTime, now
from app.resources import BUNDLE_ROOT

RELEASED = Path(__file__).parents[1] / "tests" / "db" / "released"
SAMPLES = {str: "Sample 'é'", int: 1, float: 0.25, bool: True, bytes: b"\x00\xff", datetime: now()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with open_database(Path(folder)) as database, database.begin() as session:
            session.add(owner := User(role="owner", name="Sample owner"))
            session.flush()
            fill_class(session, owner, load_course(BUNDLE_ROOT), learners=2, assigned=1)
            fill_empty_tables(session)
            file = RELEASED / f"{schema_of(session.connection())}.sql"
        with closing(sqlite3.connect(Path(folder, FILE_NAME))) as connection:
            lines = ["-- Sample data, written by scripts/store_schema.py.", *connection.iterdump()]
    file.write_text("".join(f"{x.rstrip()}\n" for x in "\n".join(lines).split("\n")), "utf-8")
    print(f"Wrote {file}")


def fill_empty_tables(session: Session) -> None:
    models = {mapper.local_table: mapper.class_ for mapper in Base.registry.mappers}
    for table in Base.metadata.sorted_tables:
        if session.execute(select(table)).first() is None:
            hints = get_type_hints(models[table])
            row = {x.name: sample(session, x, get_args(hints[x.name])[0]) for x in table.columns}
            session.execute(insert(table).values(row))


def sample(session: Session, column: Column[Any], hint: Any) -> Any:
    for key in column.foreign_keys:
        return session.scalar(select(key.column))
    if get_origin(hint) is Literal:
        return get_args(hint)[0]
    if isinstance(column.type, JSON):
        return [] if get_origin(hint) is list else {}
    return SAMPLES[datetime if isinstance(column.type, UtcDateTime) else column.type.python_type]


if __name__ == "__main__":
    main()
