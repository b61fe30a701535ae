"""Copies rows between SQLite and PostgreSQL, a batch at a time."""

from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    LargeBinary,
    MetaData,
    Table,
    Text,
    cast,
    column,
    insert,
    select,
    table,
)
from sqlalchemy.types import NullType, TypeEngine

from app.db.tables import Base

_ROWS = 500
_ROWS_WITH_FILES = 4


def tables_of(connection: Connection) -> list[Table]:
    """As the database itself lists them, each after those that it points to."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables


def copy_rows(tables: list[Table], source: Connection, target: Connection) -> int:
    """Gives the number of texts in which a NUL character had to be replaced."""
    mended = 0
    for each in tables:
        both = table(each.name, *(column(x.name, _carrier(x)) for x in each.columns))
        # JSON travels as its text, which keeps its `null` apart from SQL's.
        columns = (
            cast(both.c[x.name], Text).label(x.name) if isinstance(x.type, JSON) else both.c[x.name]
            for x in each.columns
        )
        large = any(isinstance(x.type, LargeBinary) for x in each.columns)
        batches = {"yield_per": _ROWS_WITH_FILES if large else _ROWS}
        with source.execute(select(*columns), execution_options=batches) as rows:
            for batch in rows.mappings().partitions():
                values = [dict(row) for row in batch]
                if target.dialect.name == "postgresql":
                    mended += sum(map(_replace_nuls, values))
                target.execute(insert(both), values)
    return mended


def _replace_nuls(row: dict[str, Any]) -> int:
    """PostgreSQL's text cannot hold one. JSON has an escape for it, and bytes need none."""
    names = [name for name, value in row.items() if isinstance(value, str) and "\0" in value]
    for name in names:
        row[name] = row[name].replace("\0", "\N{SYMBOL FOR NULL}")
    return len(names)


def _carrier(found: Column[Any]) -> TypeEngine[Any]:
    if isinstance(found.type, JSON):
        return NullType()
    # Our own types know how each database keeps a value. An older schema has columns with none.
    declared = Base.metadata.tables.get(found.table.name)
    return (found if declared is None else declared.c.get(found.name, found)).type
