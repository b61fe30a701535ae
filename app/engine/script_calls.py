"""Vet each Connect request of a script, pass it to the script's session, and note its effect."""

from typing import Any

from app.connect.messages import Answer, Call
from app.connect.protos import proto
from app.engine import results
from app.engine.script_settings import Operation, ScriptSettings
from app.engine.workspace import Workspace
from app.gatekeeper.names import Name, parse_name
from app.gatekeeper.requests import Findings
from app.gatekeeper.sql import Sql
from app.limits import LimitExceeded, Refused

_ONLY_PRINTS = ("show_string", "html_string")
# Spark treats these specially when they come last, and they return few rows.
_UNCAPPED = (*_ONLY_PRINTS, "limit", "tail", "offset", "catalog")
_USE_FILES = ("data_source", "write_operation")
_ENVELOPE = ("session_id", "client_observed_server_side_session_id", "user_context", "client_type")


class ScriptCalls:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        self._settings = ScriptSettings(self._configure)
        self._count = 0
        self.latest: proto.Relation | None = None  # kept to find the call to blame

    def answer(self, call: Call) -> Answer:
        self._count += 1
        if self._count > self._workspace.limits.spark_requests:
            raise LimitExceeded.of(self._workspace.limits, "spark_requests")
        self.latest = None
        responses: list[Any]
        if call.method == "ExecutePlan":
            responses = self._execute(proto.ExecutePlanRequest.FromString(call.request).plan)
        elif call.method == "AnalyzePlan":
            responses = [self._analyze(proto.AnalyzePlanRequest.FromString(call.request))]
        elif call.method == "Config":
            try:
                responses = [
                    self._settings.answer(proto.ConfigRequest.FromString(call.request).operation)
                ]
            finally:
                self._journal.has_state |= self._settings.changed_spark
        else:
            raise Refused(
                f"This Spark Connect request ({call.method[:50]}) is not allowed here.",
                "Keep all your code in one script, and use the `spark` that you were given.",
            )
        return Answer(responses=tuple(response.SerializeToString() for response in responses))

    def vet(self, request: Any) -> Findings:
        findings = self._workspace.gate.vet(request)
        self._journal.note(findings)
        if not findings.words.isdisjoint(_USE_FILES):
            self._workspace.session.jvm.prepare_for_files()
        self.latest = findings.relation
        return findings

    def _configure(self, operation: Operation) -> proto.ConfigResponse:
        request = proto.ConfigRequest(operation=operation)
        response: proto.ConfigResponse = self._workspace.session.ask("Config", request)
        return response

    def _analyze(self, request: proto.AnalyzePlanRequest) -> Any:
        for field in _ENVELOPE:
            request.ClearField(field)  # type: ignore[arg-type]
        self.vet(request)
        if self._journal.schema_from_data and request.HasField("schema"):
            self._journal.saw_data = True
        return self._workspace.session.ask("AnalyzePlan", request)

    def _execute(self, plan: proto.Plan) -> list[proto.ExecutePlanResponse]:
        if plan.HasField("command"):
            return self._command(plan)
        self.vet(plan)
        kind = plan.root.WhichOneof("rel_type")
        if kind not in (*_ONLY_PRINTS, "catalog"):
            self._journal.saw_data = True
            if not _only_counts(plan.root):
                self._journal.collected.append(plan.root.common.plan_id)
        return self._run(
            plan if kind in _UNCAPPED else results.capped(plan.root, self._workspace.limits)
        )

    def _command(self, plan: proto.Plan) -> list[proto.ExecutePlanResponse]:
        command = plan.command
        as_written = proto.Relation()
        as_written.CopyFrom(command.sql_command.input)
        statement = self.vet(plan).command
        if statement is not None:
            return self._sql(plan, statement, as_written)
        if command.HasField("create_dataframe_view"):
            view = command.create_dataframe_view
            name = (*(["global_temp"] if view.is_global else []), *parse_name(view.name))
            return self._create_view(plan, name, view.input)
        if command.HasField("checkpoint_command"):
            # The same to a learner, and it leaves no files behind.
            command.checkpoint_command.local = True
            responses = self._run(plan)
            self._journal.saw_data = True
            for response in responses:
                if frame_id := response.checkpoint_command_result.relation.relation_id:
                    self._journal.define_checkpoint(frame_id, command.checkpoint_command.relation)
            return responses
        self._journal.has_state = True
        if self.latest is not None:
            self._journal.note_write(self.latest)
        table = command.write_operation.table.table_name or command.write_operation_v2.table_name
        return self._write(plan, parse_name(table))

    def _sql(
        self, plan: proto.Plan, statement: Sql, as_written: proto.Relation
    ) -> list[proto.ExecutePlanResponse]:
        if statement.effect == "query":
            responses = self._run(plan)
            for response in responses:
                if response.HasField("sql_command_result"):
                    response.sql_command_result.relation.CopyFrom(as_written)
            return responses
        if statement.creates and statement.view_query:
            definition = _view_definition(plan.command.sql_command.input, statement)
            self.vet(definition)
            return self._create_view(plan, statement.creates, definition)
        self._journal.has_state = True
        return self._write(plan, statement.creates or ())

    def _create_view(
        self, plan: proto.Plan, name: Name, definition: proto.Relation
    ) -> list[proto.ExecutePlanResponse]:
        responses = self._write(plan, name)
        self._journal.define_view(name, definition)
        return responses

    def _write(self, plan: proto.Plan, name: Name) -> list[proto.ExecutePlanResponse]:
        """A script's own view or table takes the place of an input table of the same name."""
        if self._journal.is_unread_input(name):
            self._workspace.session.drop_view(name[0])
            self._journal.forget_view(name)
        responses = self._run(plan)
        self._workspace.check_disk()
        return responses

    def _run(self, plan: proto.Plan) -> list[proto.ExecutePlanResponse]:
        return results.responses(self._workspace.session, plan, self._workspace.limits)


def _only_counts(relation: proto.Relation) -> bool:
    """As `count()` and `isEmpty()` do."""
    if relation.limit.input.HasField("project"):
        return not relation.limit.input.project.expressions
    totals = relation.aggregate
    functions = [each.unresolved_function.function_name for each in totals.aggregate_expressions]
    return functions == ["count"] and not totals.grouping_expressions


def _view_definition(command: proto.Relation, statement: Sql) -> proto.Relation:
    """The query of a CREATE TEMP VIEW, as a step made by the same `spark.sql` call."""
    definition = proto.Relation()
    definition.CopyFrom(command)
    sql = definition.with_relations.root if definition.HasField("with_relations") else definition
    sql.sql.query = statement.view_query or ""
    return definition
