"""What a script has asked of Spark so far, and so whether its plan can be bound to other cases."""

from collections.abc import Iterable

from app.connect.messages import INPUT_ID_PREFIX
from app.connect.protos import build, proto
from app.engine.protocol import Input
from app.gatekeeper.names import Name, as_view_name, parse_name
from app.gatekeeper.requests import Findings, Gate
from app.limits import LimitExceeded
from app.plans.tree import ALL_COLUMNS, Node

_PLANS_KEPT = 8  # of the largest size, for views, checkpoints and writes together


class Journal:
    def __init__(self, inputs: Iterable[Input], gate: Gate) -> None:
        self._gate = gate
        # It has seen rows, so it may have built its plan from them.
        self.saw_data = False
        # Its plans mean something only in its own session.
        self.has_state = False
        self.schema_from_data = False
        self.words: set[str] = set()
        self.functions: set[str] = set()
        self.written: list[Node] = []  # work that a later read of the files no longer shows
        self.collected: list[int] = []  # the plan ids of frames whose rows went to the script
        self._untouched_inputs: set[Name] = set()
        self._views: dict[Name, Node] = {}  # in the order of their making
        self._frames: dict[str, Node] = {}
        self._names_read: set[Name] = set()
        self._bytes_kept = 0
        for table in inputs:
            frame_id = INPUT_ID_PREFIX + table.name
            rows = Node(build(proto.Relation, cached_remote_relation={"relation_id": frame_id}))
            self._frames[frame_id] = rows
            for name in filter(None, (table.name, table.qualified_name)):
                self._views[(name.lower(),)] = rows
            self._untouched_inputs.add((table.name.lower(),))

    @property
    def bindable(self) -> bool:
        return not (self.saw_data or self.has_state)

    def note(self, findings: Findings) -> None:
        self.has_state |= findings.tied_to_session
        self.schema_from_data |= findings.schema_from_data
        self._names_read |= findings.names
        self.words |= findings.words
        self.functions |= findings.functions

    def is_unread_input(self, name: Name) -> bool:
        return name in self._untouched_inputs and name not in self._names_read

    def define_view(self, name: Name, relation: proto.Relation) -> None:
        # Which definition an earlier frame sees depends on when Spark happened to analyse it.
        self.has_state |= len(name) > 1 or (name in self._views and name in self._names_read)
        plan = self._keep(relation)
        self.forget_view(name)
        self._views[name] = plan

    def forget_view(self, name: Name) -> None:
        self._views.pop(name, None)
        self._untouched_inputs.discard(name)

    def define_checkpoint(self, frame_id: str, relation: proto.Relation) -> None:
        self._frames[frame_id] = self._keep(relation)

    def note_write(self, relation: proto.Relation) -> None:
        self.written.append(self._keep(relation))

    def _keep(self, relation: proto.Relation) -> Node:
        self._bytes_kept += relation.ByteSize()
        if self._bytes_kept > _PLANS_KEPT * self._gate.limits.plan_mb * 2**20:
            raise LimitExceeded.of(self._gate.limits, "plan_mb")
        return self.resolve(relation)

    def resolve(self, relation: proto.Relation) -> Node:
        """The plan with views and checkpoints written out, so that steps carry through them."""
        plan = self._resolve(Node.of(relation))
        limits = self._gate.limits
        for name, amount in (("plan_nodes", plan.size), ("plan_depth", plan.depth)):
            if amount > getattr(limits, name):
                raise LimitExceeded.of(limits, name)
        return plan

    def _resolve(self, node: Node) -> Node:
        if node.kind == "read":
            name = parse_name(node.body.named_table.unparsed_identifier)
            if name in self._views:
                return self._views[name].under(
                    node, subquery_alias={"alias": name[-1].rpartition(".")[2]}
                )
        elif node.kind == "cached_remote_relation":
            frame = self._frames.get(node.body.relation_id)
            if frame is None:
                # It could be the id of a dataset in a shared session.
                self.has_state = True
            elif frame.kind != node.kind or node.shell.HasField("common"):
                return frame.under(node, project={"expressions": [ALL_COLUMNS]})
        elif node.kind == "sql":
            return self._with_views(node, node, [])
        elif node.kind == "with_relations" and node.inputs and node.children[0].kind == "sql":
            sql, *arguments = node.children
            return self._with_views(node, sql, [self._resolve(frame) for frame in arguments])
        return node.map_inputs(self._resolve)

    def _with_views(self, call: Node, sql: Node, arguments: list[Node]) -> Node:
        statement = self._gate.statement(sql.body.query)
        named = {table.name for table in statement.tables}
        # Spark makes a temp view of each in turn, and SQL inside one drops the views that it
        # used. A view can only use earlier ones, so the latest go first.
        views = [
            plan.under(subquery_alias={"alias": as_view_name(name)})
            for name, plan in reversed(self._views.items())
            if name in named
        ]
        if not (views or arguments):
            return sql
        query = proto.Relation()
        query.CopyFrom(sql.shell)
        query.sql.query = statement.for_spark(self._views)
        references = (("references", frame) for frame in arguments + views)
        shell = build(proto.Relation, common=call.shell.common, with_relations={})
        return Node(shell, [("root", Node(query)), *references])
