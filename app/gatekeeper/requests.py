"""Walk every field of a request: refuse what is not allowed, and note what it does."""

from collections.abc import Callable, Container, MutableMapping
from dataclasses import dataclass, field
from typing import Any

from app.connect.protos import proto
from app.gatekeeper.fields import ALLOWED_FIELDS, refusal_of
from app.gatekeeper.files import FileSpace, check_format, check_options
from app.gatekeeper.functions import check_function
from app.gatekeeper.names import Name, as_view_name, parse_name
from app.gatekeeper.parameters import check_parameter
from app.gatekeeper.sql import Sql, vet_sql
from app.gatekeeper.syntax import Parser
from app.limits import LimitExceeded, Limits, PlanProblem, Refused

_CACHE_CALLS = ("cache_table", "uncache_table", "clear_cache")


@dataclass(frozen=True, slots=True)
class Gate:
    """What vetting needs to know about one run."""

    limits: Limits
    parse: Parser
    files: FileSpace
    qualified_names: Container[Name]

    def statement(self, text: str) -> Sql:
        return vet_sql(text, self.parse(text, "singleStatement"))

    def vet(self, request: Any) -> "Findings":
        """Rewrites paths and qualified names in place. Raises Refused or LimitExceeded."""
        request.DiscardUnknownFields()
        walk = _Walk(self)
        walk.visit(request, 0)
        return walk.findings


@dataclass(slots=True)
class Findings:
    # It reads something by a route that cannot be pointed at another case's inputs.
    tied_to_session: bool = False
    # Its columns depend on the rows, as those of a pivot without a list of values do.
    schema_from_data: bool = False
    command: Sql | None = None  # the statement that `spark.sql` was given
    names: set[Name] = field(default_factory=set)  # of the tables and views that it reads
    relation: proto.Relation | None = None  # the outermost one
    relations: int = 0
    words: set[str] = field(default_factory=set)  # protobuf fields and SQL tokens
    functions: set[str] = field(default_factory=set)


class _Walk:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.findings = Findings()
        self._command_pending = False

    def visit(self, message: Any, depth: int) -> None:
        # A relation or an expression takes two levels of protobuf.
        if depth > 2 * self.gate.limits.plan_depth:
            raise LimitExceeded.of(self.gate.limits, "plan_depth")
        name = message.DESCRIPTOR.name
        try:
            fields = message.ListFields()
            for descriptor, _ in fields:
                if descriptor.full_name not in ALLOWED_FIELDS:
                    raise refusal_of(descriptor.name)
                self.findings.words.add(descriptor.name)
            if check := _CHECKS.get(name):
                check(self, message)
            for descriptor, value in fields:
                if descriptor.message_type is None:
                    continue
                if not descriptor.is_repeated:
                    self.visit(value, depth + 1)
                    continue
                for item in value.values() if isinstance(value, MutableMapping) else value:
                    if not isinstance(item, str):
                        self.visit(item, depth + 1)
        except PlanProblem as problem:
            if name == "Relation" and problem.plan_id is None:
                problem.plan_id = message.common.plan_id
            raise

    def relation(self, relation: proto.Relation) -> None:
        self.findings.relations += 1
        if self.findings.relations == 1:
            self.findings.relation = relation
        if self.findings.relations > self.gate.limits.plan_nodes:
            raise LimitExceeded.of(self.gate.limits, "plan_nodes")
        kind = relation.WhichOneof("rel_type")
        if kind in ("crosstab", "transpose", "parse") or (
            kind == "aggregate"
            and relation.aggregate.group_type == proto.Aggregate.GROUP_TYPE_PIVOT
            and not relation.aggregate.pivot.values
        ):
            self.findings.schema_from_data = True
        elif kind == "catalog" and relation.catalog.WhichOneof("cat_type") not in _CACHE_CALLS:
            self.findings.tied_to_session = True

    def sql_command(self, command: proto.SqlCommand) -> None:
        statement = command.input
        if statement.HasField("with_relations"):
            statement = statement.with_relations.root
        # The walk goes in field order, so the next SQL that it meets is this statement.
        self._command_pending = statement.HasField("sql")

    def sql(self, sql: proto.SQL) -> None:
        statement = self.gate.statement(sql.query)
        for argument in (*sql.pos_arguments, *sql.named_arguments.values()):
            check_parameter(argument)
        if self._command_pending:
            self._command_pending = False
            self.findings.command = statement
        elif statement.effect != "query":
            raise Refused("Only a query can be part of a plan.", "Run it with `spark.sql`.")
        self._note(statement)
        self.findings.names.update(table.name for table in statement.tables)
        sql.query = statement.for_spark(self.gate.qualified_names)

    def expression_string(self, string: proto.Expression.ExpressionString) -> None:
        sql = vet_sql(string.expression, self.gate.parse(string.expression, "singleExpression"))
        self._note(sql)
        self.findings.tied_to_session |= bool(sql.tables)
        string.expression = sql.for_spark(self.gate.qualified_names)

    def function(self, call: proto.Expression.UnresolvedFunction | proto.CallFunction) -> None:
        arguments = call.arguments
        self.findings.functions.add(call.function_name.lower())
        check_function(call.function_name, len(arguments), lambda at: _literal_map(arguments[at]))

    def named_table(self, table: proto.Read.NamedTable) -> None:
        check_options(table.options.items())
        name = parse_name(table.unparsed_identifier)
        self.findings.names.add(name)
        if len(name) > 1 and name in self.gate.qualified_names:
            table.unparsed_identifier = as_view_name(name)
        self.findings.tied_to_session |= "(" in table.unparsed_identifier

    def data_source(self, source: proto.Read.DataSource) -> None:
        self.findings.tied_to_session = True
        self._storage(source.format, source.options)
        source.paths[:] = [self.gate.files.resolve(path) for path in source.paths]

    def write(self, write: proto.WriteOperation) -> None:
        self._storage(write.source, write.options)
        if write.HasField("path"):
            write.path = self.gate.files.resolve(write.path)

    def write_to(self, write: proto.WriteOperationV2) -> None:
        self._storage(write.provider, write.options)

    def local_relation(self, rows: proto.LocalRelation) -> None:
        # Spark is set to reject it too, but in words that explain nothing.
        if '"class":"org.apache.spark.ml' in rows.schema:
            raise refusal_of("jvm_class")

    def parse(self, parse: proto.Parse) -> None:
        check_options(parse.options.items())

    def _note(self, sql: Sql) -> None:
        self.findings.tied_to_session |= sql.hides_names
        self.findings.words |= sql.words
        self.findings.functions |= sql.functions

    def _storage(self, format_name: str, options: MutableMapping[str, str]) -> None:
        check_format(format_name or "parquet")
        for key, value in list(options.items()):
            if key.lower() in ("path", "basepath"):
                options[key] = self.gate.files.resolve(value)
            else:
                check_options([(key, value)])


def _literal_map(argument: proto.Expression) -> list[str] | None:
    entries = argument.unresolved_function.arguments
    plain = argument.unresolved_function.function_name == "map" and all(
        entry.literal.HasField("string") for entry in entries
    )
    return [entry.literal.string for entry in entries] if plain else None


_CHECKS: dict[str, Callable[[_Walk, Any], None]] = {
    "Relation": _Walk.relation,
    "SqlCommand": _Walk.sql_command,
    "SQL": _Walk.sql,
    "ExpressionString": _Walk.expression_string,
    "UnresolvedFunction": _Walk.function,
    "CallFunction": _Walk.function,
    "NamedTable": _Walk.named_table,
    "DataSource": _Walk.data_source,
    "WriteOperation": _Walk.write,
    "WriteOperationV2": _Walk.write_to,
    "LocalRelation": _Walk.local_relation,
    "Parse": _Walk.parse,
}
