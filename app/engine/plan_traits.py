"""Answer a worker that has plan requirements to judge."""

from app.connect.protos import proto
from app.engine.protocol import Traits
from app.engine.workspace import Workspace
from app.plans.traits import traits


def plan_traits(workspace: Workspace, relation: proto.Relation, with_steps: bool) -> Traits:
    journal = workspace.journal
    plans = [*journal.written, journal.resolve(relation)]
    if journal.has_state:
        # What was cached was planned under the script's own settings.
        workspace.session.clear_cache()
    with workspace.planner("plans") as optimizer, workspace.planner("kinds") as step_planner:
        found = [
            each for plan in plans for each in traits(plan, optimizer, step_planner, with_steps)
        ]
    return Traits(found=(*found, *(("collect", plan_id) for plan_id in journal.collected)))
