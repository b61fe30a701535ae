"""Query a script's own frames, once it has ended, for signs of silent mistakes.

Learner code could forge all of this, so it is only ever advice.
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from pyspark.sql.connect import plan as plans
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.expressions import Expression
from pyspark.sql.connect.window import WindowSpec

from app.sandbox.inside.column_checks import Place, check_expression, columns_in, walk
from app.sandbox.inside.sites import after_init
from app.sandbox.protocol import MOST_FINDINGS, SCRIPT_NAME, Finding

_SECONDS = 5
_MOST_NODES = 200
_KEEPS_ROWS = (plans.Filter, plans.Project, plans.WithColumns, plans.WithColumnsRenamed, plans.Drop)


def note_lines_of_expressions() -> None:
    """It slows every Column down, so only a run that is made for advice does it."""

    def note(made: object) -> None:
        frame: Any = sys._getframe()
        while frame is not None and frame.f_code.co_filename != SCRIPT_NAME:
            frame = frame.f_back
        vars(made)["script_line"] = frame and frame.f_lineno

    after_init(Expression, note)
    after_init(WindowSpec, note)


def nodes_under(root: plans.LogicalPlan) -> list[plans.LogicalPlan]:
    nodes, seen = [root], {id(root)}
    for node in nodes:
        for slot in ("_child", "left", "right", "other"):
            child = getattr(node, slot, None)
            if isinstance(child, plans.LogicalPlan) and id(child) not in seen:
                seen.add(id(child))
                nodes.append(child)
    return nodes[:_MOST_NODES][::-1]


def examine(
    spark: Any, nodes: Iterable[plans.LogicalPlan], line_of: Callable[[int], int | None]
) -> tuple[Finding, ...]:
    deadline = time.monotonic() + _SECONDS
    found: dict[object, Finding] = {}
    for node in nodes:
        if time.monotonic() > deadline:
            break
        for check in _checks(node, Place(spark, node._child, line_of(node._plan_id))):
            # A question that Spark cannot answer is no finding.
            with suppress(Exception):
                for finding in check:
                    found.setdefault((finding.kind, finding.line), finding)
    return tuple(found.values())[:MOST_FINDINGS]


def _checks(node: Any, place: Place) -> Iterator[Iterator[Finding]]:
    match node:
        case plans.WithColumnsRenamed():
            yield _rename(node, place)
        case plans.SetOperation() if node.set_op == "union" and not node.by_name:
            yield _union(node, place)
        case plans.Join() if node.on is not None and node.how not in _NEVER_MULTIPLY:
            yield _join(node, place)
        case plans.Deduplicate() if node.column_names:
            yield _deduplicate(node, place)
        case plans.Filter():
            yield _filter_after_outer_join(node, place)
    condition = node.filter._expr if isinstance(node, plans.Filter) else None
    for slot in ("filter", "_columns", "_aggregate_cols", "columns"):
        held = getattr(node, slot, [])
        for column in held if isinstance(held, list | tuple) else [held]:
            if isinstance(root := getattr(column, "_expr", None), Expression):
                for expression, around in walk(root):
                    yield check_expression(expression, around, condition, place)


_JOIN = plans.proto.Join.JoinType  # type: ignore[attr-defined]
_NEVER_MULTIPLY = (_JOIN.JOIN_TYPE_LEFT_SEMI, _JOIN.JOIN_TYPE_LEFT_ANTI, _JOIN.JOIN_TYPE_CROSS)


def _rename(node: Any, place: Place) -> Iterator[Finding]:
    columns = place.frame.columns
    known = {name.lower() for name in columns}
    for old, new in node._colsMap.items():
        if old.lower() not in known:
            yield place.finding("rename_missing", [old, new, *columns])
        known.add(new.lower())


def _union(node: Any, place: Place) -> Iterator[Finding]:
    first, second = place.frame.columns, DataFrame(node.other, place.spark).columns
    for one, other in zip(first, second, strict=True):
        if one != other and (one in second or other in first):
            yield place.finding("union_by_position", [one, other])


def _join(node: Any, place: Place) -> Iterator[Finding]:
    def rows(how: int, *, swapped: bool = False) -> int:
        variant = copy(node)
        variant.how = how
        if swapped:
            variant.left, variant.right = node.right, node.left
        return DataFrame(variant, place.spark).count()

    on = node.on if isinstance(node.on, list) else [node.on]
    keys = [
        name for key in on for name in ([key] if isinstance(key, str) else columns_in(key._expr))
    ]
    pairs, matched = rows(_JOIN.JOIN_TYPE_INNER), rows(_JOIN.JOIN_TYPE_LEFT_SEMI)
    left = DataFrame(node.left, place.spark).count()
    # A small table joined to a larger one has each of its rows repeated, and is meant to.
    if pairs > matched and (
        left >= DataFrame(node.right, place.spark).count()
        or pairs > rows(_JOIN.JOIN_TYPE_LEFT_SEMI, swapped=True)
    ):
        yield place.finding("join_multiplied", keys, pairs - matched)
    if node.how == _JOIN.JOIN_TYPE_INNER and matched < left:
        yield place.finding("join_dropped", keys, left - matched)


def _deduplicate(node: Any, place: Place) -> Iterator[Finding]:
    keys = list(node.column_names)
    groups = place.frame.distinct().groupBy(*keys).count()
    if count := groups.filter(groups["count"] > 1).count():
        yield place.finding("any_row_kept", keys, count)


def _filter_after_outer_join(node: Any, place: Place) -> Iterator[Finding]:
    join = node._child
    while isinstance(join, _KEEPS_ROWS):
        join = join._child
    if not isinstance(join, plans.Join):
        return
    optional = {
        _JOIN.JOIN_TYPE_LEFT_OUTER: (join.right, join.left),
        _JOIN.JOIN_TYPE_RIGHT_OUTER: (join.left, join.right),
    }
    if join.how not in optional:
        return
    theirs, ours = (set(DataFrame(side, place.spark).columns) for side in optional[join.how])
    names = [name for name in columns_in(node.filter._expr) if name in theirs - ours]
    if names and (count := place.frame.filter(node.filter.isNull()).count()):
        yield place.finding("filter_after_outer_join", names, count)
