"""Work out a script's `result`: its rows in each case, its steps, and what to blame if it fails."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from app.connect.arrow import to_stream
from app.connect.messages import Failure
from app.connect.protos import build, proto
from app.engine import results
from app.engine.errors import SparkError
from app.engine.protocol import Evaluation, PlannedStep, Rows
from app.engine.session import Session
from app.engine.stacks import stacked_tables
from app.engine.workspace import Workspace
from app.plans.blame import first_to_fail
from app.plans.kinds import classify
from app.plans.steps import only_names_a_source
from app.plans.tree import Node

_planners = ThreadPoolExecutor(max_workers=256, thread_name_prefix="kinds")


def evaluate(
    workspace: Workspace, relation: proto.Relation, *, with_steps: bool, rows: int | None
) -> Evaluation:
    plan = workspace.journal.resolve(relation)
    planning = None
    if with_steps and not workspace.journal.has_state:
        planning = _planners.submit(_steps, workspace, plan)
    try:
        # A preview is a Run's, and gets Spark's default settings in the script's own session.
        bindable = workspace.journal.bindable and rows is None
        outputs = _bound_outputs(workspace, plan) if bindable else []
        if not outputs:
            outputs = [own_output(workspace, relation, rows)]
    finally:
        # Waited for even after an error, so that no work outlives the run unwatched.
        steps = planning.result() if planning else ()
    if isinstance(outputs[0], Failure):
        return Evaluation(output=outputs[0])
    if with_steps and workspace.journal.has_state:
        steps = _steps(workspace, plan)
    return Evaluation(output=outputs[0], other_outputs=tuple(outputs[1:]), steps=steps)


def own_output(workspace: Workspace, relation: proto.Relation, rows: int | None) -> Rows | Failure:
    return _output(workspace, workspace.session, relation, rows)


def _output(
    workspace: Workspace, session: Session, relation: proto.Relation, rows: int | None = None
) -> Rows | Failure:
    try:
        return Rows(stream=to_stream(results.table(session, relation, workspace.limits, rows)))
    except SparkError as error:
        return workspace.checked(error.failure)


def _bound_outputs(workspace: Workspace, plan: Node) -> list[Rows | Failure]:
    """Empty if the first case fails: then the script's own session has the last word."""
    whole, limits = workspace.may_run_whole(plan), workspace.limits
    with workspace.borrow("whole cases" if whole else "cases") as session:
        bind = partial(workspace.bind_stacks if whole else workspace.bind_case, session)
        cases = workspace.cases
        if not workspace.journal.schema_from_data:
            try:
                stacked = whole and stacked_tables(session, plan, bind(*cases), len(cases), limits)
                tables = stacked or results.tables_together(
                    session, plan, list(map(bind, cases)), limits
                )
                return [Rows(stream=to_stream(table)) for table in tables]
            except SparkError as error:
                workspace.checked(error.failure)
        outputs: list[Rows | Failure] = []
        for inputs in cases:
            relation = proto.Relation()
            plan.write_to(relation, bind(inputs))
            outputs.append(_output(workspace, session, relation))
            if isinstance(outputs[0], Failure):
                return []
        return outputs


def _steps(workspace: Workspace, plan: Node) -> tuple[PlannedStep, ...]:
    with workspace.planner("kinds") as planner:
        classified = classify(plan, planner)
    steps = {
        PlannedStep(
            plan_id=node.plan_id,
            kind=movement.kind,
            accepted=movement.accepted,
            reason=movement.reason,
            only_names_a_source=only_names_a_source(node),
        ): None
        for node, movement in classified
    }
    return tuple(sorted(steps, key=lambda step: step.plan_id))


def blame(workspace: Workspace, relation: proto.Relation, failure: Failure) -> int:
    """The plan id of the first call that fails in the same way."""
    while_analysing = "org.apache.spark.sql.AnalysisException" in failure.classes

    def signature(each: Failure) -> object:
        details = re.sub(r"#\d+", "", str(sorted(each.parameters.items())))
        return each.error_class, each.classes, details if while_analysing else None

    def fails(node: Node) -> bool:
        try:
            if while_analysing:
                request = proto.AnalyzePlanRequest()
                node.write_to(request.schema.plan.root)
                workspace.session.ask("AnalyzePlan", request)
            else:
                plan = build(
                    proto.Plan,
                    command={"write_operation": {"source": "noop", "mode": "SAVE_MODE_APPEND"}},
                )
                node.write_to(plan.command.write_operation.input)
                results.responses(workspace.session, plan, workspace.limits)
        except SparkError as error:
            return signature(error.failure) == signature(failure)
        return False

    plan = Node.of(relation) if while_analysing else workspace.journal.resolve(relation)
    return first_to_fail(plan, fails).plan_id
