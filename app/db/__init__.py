"""The database: connection, tables and migrations."""

# A foreign key is resolved by name, so every table must be known whichever one is imported.
from app.db import (
    account_tables,
    class_tables,
    course_tables,
    grade_tables,
    help_table,
    lms_tables,
    operations_tables,
    progress_tables,
)

__all__ = [
    "account_tables",
    "class_tables",
    "course_tables",
    "grade_tables",
    "help_table",
    "lms_tables",
    "operations_tables",
    "progress_tables",
]
