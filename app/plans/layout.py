"""Whether a plan's rows are the same however its inputs are split into partitions.

Such a plan may run each case as one task, with no shuffle. Any doubt means that they are not.
"""

from collections.abc import Callable, Set

from app.plans.tree import Node


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


# None of these picks rows by their position, so a sort beneath one changes nothing either.
_RELATIONS = _set_of(
    """aggregate cached_remote_relation deduplicate drop drop_na fill_na filter hint join
    local_relation project range repartition repartition_by_expression replace set_op sort sql
    subquery_alias to_df unpivot with_columns with_columns_renamed with_relations"""
)
# Protobuf fields, then SQL keywords, then random functions that stand in ordinary groups.
_SEE_THE_LAYOUT = _set_of(
    """window common_inline_user_defined_function
    over limit offset tablesample first last any_value nearest asof
    rand randn random uniform randstr shuffle"""
)
# As Spark's own registry groups its functions.
_ROW_BY_ROW_GROUPS = _set_of(
    """array bitwise collection conditional conversion csv datetime generator hash
    json lambda map math predicate string struct url variant"""
)
_ORDERLESS_AGGREGATES = _set_of(
    """any avg bool_and bool_or count count_if every grouping grouping_id max mean median min
    some sum try_avg try_sum"""
)


def ignores_layout(
    plan: Node, words: Set[str], functions: Set[str], group_of: Callable[[str], str]
) -> bool:
    """`words` and `functions` are all those that the script has sent, in lower case."""
    return (
        _SEE_THE_LAYOUT.isdisjoint(words | functions)
        and all(map(_keeps_rows_by_value, plan.walk()))
        and all(group_of(name) in _ROW_BY_ROW_GROUPS for name in functions - _ORDERLESS_AGGREGATES)
    )


def _keeps_rows_by_value(node: Node) -> bool:
    if node.kind == "deduplicate":
        return not node.body.column_names
    return node.kind in _RELATIONS
