"""A Connect plan as an immutable tree, so that parts can be shared and swapped cheaply."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from app.connect.protos import proto

_NO_RENAMES: Mapping[str, str] = {}


class Node:
    __slots__ = ("added", "depth", "inputs", "kind", "shell", "size")

    def __init__(
        self, shell: proto.Relation, inputs: Iterable[tuple[str, "Node"]] = (), added: bool = False
    ) -> None:
        self.shell = shell  # the relation without its inputs
        self.inputs = tuple(inputs)  # each with the field that it belongs in
        self.added = added  # by us, so never a step
        self.kind: str = shell.WhichOneof("rel_type") or "unknown"
        self.size: int = 1 + sum(node.size for _, node in self.inputs)
        self.depth: int = 1 + max((node.depth for _, node in self.inputs), default=0)

    @classmethod
    def of(cls, relation: proto.Relation) -> "Node":
        copy = proto.Relation()
        copy.CopyFrom(relation)
        return _take_apart(copy)

    @property
    def plan_id(self) -> int:
        return self.shell.common.plan_id

    @property
    def body(self) -> Any:
        return getattr(self.shell, self.kind)

    @property
    def children(self) -> list["Node"]:
        return [node for _, node in self.inputs]

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(node.children)

    def map_inputs(self, change: Callable[["Node"], "Node"]) -> "Node":
        return Node(self.shell, [(slot, change(node)) for slot, node in self.inputs], self.added)

    def under(self, like: "Node | None" = None, **relation: Any) -> "Node":
        """This node as the input of a new one, which takes over the plan id of `like`."""
        shell = proto.Relation(**relation)
        if like is not None:
            shell.common.CopyFrom(like.shell.common)
        return Node(shell, [("input", self)], added=True)

    def write_to(self, target: proto.Relation, frame_ids: Mapping[str, str] = _NO_RENAMES) -> None:
        """`frame_ids` points the plan's inputs at other data."""
        target.CopyFrom(self.shell)
        body = getattr(target, self.kind)
        if self.kind == "cached_remote_relation":
            body.relation_id = frame_ids.get(body.relation_id, body.relation_id)
        for slot, node in self.inputs:
            node.write_to(
                body.references.add() if slot == "references" else getattr(body, slot), frame_ids
            )


def _take_apart(relation: proto.Relation) -> Node:
    inputs = []
    body = getattr(relation, relation.WhichOneof("rel_type") or "unknown")
    for field, value in body.ListFields():
        if field.message_type is proto.Relation.DESCRIPTOR:
            for child in value if field.is_repeated else [value]:
                inputs.append((field.name, _take_apart(child)))
            body.ClearField(field.name)
    shell = proto.Relation()
    shell.CopyFrom(relation)
    return Node(shell, inputs)


def call(function: str, *arguments: proto.Expression) -> proto.Expression:
    return proto.Expression(
        unresolved_function=proto.Expression.UnresolvedFunction(
            function_name=function, arguments=arguments
        )
    )


def literal(**value: Any) -> proto.Expression:
    return proto.Expression(literal=proto.Expression.Literal(**value))


def named(expression: proto.Expression, name: str) -> proto.Expression:
    return proto.Expression(alias=proto.Expression.Alias(expr=expression, name=[name]))


ALL_COLUMNS = proto.Expression(unresolved_star=proto.Expression.UnresolvedStar())
