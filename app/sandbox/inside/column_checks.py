"""Silent mistakes inside one column expression, each proved on the rows that it reads."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pyspark.sql.connect import expressions as parts
from pyspark.sql.connect import functions as F
from pyspark.sql.connect.column import Column
from pyspark.sql.connect.dataframe import DataFrame

from app.sandbox.protocol import Finding, FindingKind

_EXPLODES = {"explode", "posexplode", "inline"}
_NULL_IN_NULL_OUT = {"+", "-", "*", "/", "concat"}
_HANDLES_NULL = {"coalesce", "ifnull", "nvl", "nvl2", "isnull", "isnotnull", "when"}
_AGGREGATES = {"sum", "avg", "mean", "count", "min", "max", "collect_list", "collect_set", "last"}
_NUMBER = r"^\s*-?\d+(\.\d+)?\s*$"
_SQL_TEXT = re.compile(r"'[^']*'|\"[^\"]*\"")
_SQL_WORD = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True, slots=True)
class Place:
    """A call in the script, and the plan that it was made on."""

    spark: Any
    below: Any
    line: int | None

    @property
    def frame(self) -> Any:
        return DataFrame(self.below, self.spark)

    def finding(
        self, kind: FindingKind, names: Iterable[str], count: int = 0, at: object = None
    ) -> Finding:
        return Finding(
            kind=kind,
            line=getattr(at, "script_line", None) or self.line,
            names=tuple(name[:100] for name in names)[:40],
            count=count,
        )

    def counted(
        self, kind: FindingKind, names: Iterable[str], where: Any, at: object
    ) -> Iterator[Finding]:
        if count := self.frame.filter(where).count():
            yield self.finding(kind, names, count, at)


def walk(
    expression: Any, around: frozenset[str] = frozenset()
) -> Iterator[tuple[Any, frozenset[str]]]:
    """Each part, with the names of the functions that enclose it."""
    yield expression, around
    for child in expression.children:
        yield from walk(child, around | {_function(expression)})


def columns_in(expression: Any) -> list[str]:
    names = []
    for part, _ in walk(expression):
        if isinstance(part, parts.ColumnReference):
            names.append(part._unparsed_identifier.rpartition(".")[2])
        elif isinstance(part, parts.SQLExpression):
            names += _SQL_WORD.findall(_SQL_TEXT.sub("", part._expr))
    return names


def _function(expression: Any) -> str:
    if isinstance(expression, parts.UnresolvedFunction):
        return expression._name.lower()
    return "when" if isinstance(expression, parts.CaseWhen) else ""


def check_expression(
    part: Any, around: frozenset[str], condition: Any, place: Place
) -> Iterator[Finding]:
    """`condition` is the whole of a filter's, when the part is in one."""
    name = _function(part)
    plain = [each for each in part.children if isinstance(each, parts.ColumnReference)]
    if name in _EXPLODES:
        nothing = F.coalesce(F.size(Column(part._args[0])), F.lit(0)) <= 0
        yield from place.counted("explode_dropped", [name, *columns_in(part)], nothing, part)
    elif name == "not" and condition is not None:
        yield from _negation(part, condition, place)
    elif name in _NULL_IN_NULL_OUT and not around & _HANDLES_NULL and condition is None:
        kind: FindingKind = "null_in_concat" if name == "concat" else "null_in_arithmetic"
        for each in plain:
            yield from place.counted(kind, columns_in(each), Column(each).isNull(), part)
    elif name == "count" and plain and not part._is_distinct:
        nulls = Column(plain[0]).isNull()
        yield from place.counted("count_skipped_nulls", columns_in(part), nulls, part)
    elif name == "when" and part._else_value is None and not around & (_HANDLES_NULL | _AGGREGATES):
        yield from place.counted("no_otherwise", columns_in(part), Column(part).isNull(), part)
    elif plain and (name in ("min", "max") or isinstance(part, parts.SortOrder)):
        yield from _numbers_as_text(plain[0], part, place)
    elif isinstance(part, parts.WindowExpression):
        window, function = part._windowSpec, _function(part._windowFunction)
        if function in _AGGREGATES and window._orderSpec and window._frame is None:
            yield place.finding("running_total", [function], at=window)
    elif isinstance(part, parts.SQLExpression):
        yield from _sql(part, condition, place)


def _negation(part: Any, condition: Any, place: Place) -> Iterator[Finding]:
    (inner,) = part._args
    if _function(inner) == "in" and any(
        isinstance(each, parts.LiteralExpression) and each._value is None for each in inner._args
    ):
        yield place.finding("null_in_list", columns_in(inner), at=part)
        return
    unknown = Column(part).isNull() & Column(condition).isNull()
    yield from place.counted("negation_dropped_nulls", columns_in(part), unknown, part)


def _numbers_as_text(reference: Any, part: Any, place: Place) -> Iterator[Finding]:
    column = Column(reference)
    if place.frame.select(column).dtypes[0][1] != "string":
        return
    digits = F.length(F.regexp_extract(column, r"(\d+)", 1))
    # Numbers of one length sort the same either way.
    suspect = F.bool_and(column.rlike(_NUMBER)) & (F.min(digits) < F.max(digits))
    if place.frame.select(suspect).first()[0]:
        yield place.finding("numbers_as_text", columns_in(reference), at=part)


def _sql(part: Any, condition: Any, place: Place) -> Iterator[Finding]:
    text = _SQL_TEXT.sub("''", part._expr).lower()
    columns = place.frame.columns
    for name in (name for name in columns_in(part) if name in columns):
        null, word = F.col(name).isNull(), name.lower()
        if condition is not None:
            if re.search(rf"\b{word}\s*(!=|<>|not\s)", text):
                unknown = null & Column(condition).isNull()
                yield from place.counted("negation_dropped_nulls", [name], unknown, part)
        elif re.search(rf"\bcount\(\s*{word}\s*\)", text):
            yield from place.counted("count_skipped_nulls", [name], null, part)
        elif re.search(rf"[-+*/]\s*{word}\b|\b{word}\s*[-+*/]", text) and not re.search(
            r"\b(coalesce|ifnull|nvl|case|if)\b", text
        ):
            yield from place.counted("null_in_arithmetic", [name], null, part)
