"""The names that the editor completes, read from the installed PySpark."""

import inspect
import re
from functools import cache

from pydantic import BaseModel

_HELPER_MODULES = ("utils", "typing")
_STARS = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}


class Word(BaseModel):
    name: str
    parameters: str  # empty for a property
    summary: str


@cache
def vocabulary() -> dict[str, list[Word]]:
    # Imported on first use: lessons are served before anything needs PySpark.
    from pyspark import sql
    from pyspark.sql import functions

    owners = {
        "frame": sql.DataFrame,
        "grouped": sql.GroupedData,
        "column": sql.Column,
        "session": sql.SparkSession,
        "reader": sql.DataFrameReader,
        "writer": sql.DataFrameWriter,
        "window": sql.Window,
        "na": sql.DataFrameNaFunctions,
        "functions": functions,
    }
    return {group: _words(owner) for group, owner in owners.items()}


def _words(owner: object) -> list[Word]:
    return [
        Word(name=name, parameters=_parameters(member), summary=_summary(member))
        for name, member in inspect.getmembers_static(owner)
        if not name.startswith("_") and _is_api(member)
    ]


def _is_api(member: object) -> bool:
    if isinstance(member, property | staticmethod):
        return True
    # A module also lists the helpers that it imported.
    return inspect.isfunction(member) and not member.__module__.endswith(_HELPER_MODULES)


def _parameters(member: object) -> str:
    if not callable(member):
        return ""
    parameters = inspect.signature(member).parameters.values()
    names = (_STARS.get(p.kind.name, "") + p.name for p in parameters if p.name != "self")
    return f"({', '.join(names)})"


def _summary(member: object) -> str:
    paragraph = " ".join((inspect.getdoc(member) or "").partition("\n\n")[0].split())
    return re.sub(r":\w+:|[`~]", "", paragraph)
