"""Join the steps that the engine found in a plan with the names that the sandbox gave them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from app.content.models import Kind
from app.engine.protocol import PlannedStep
from app.grading.report import Step
from app.sandbox.protocol import Site

Labels = Mapping[str, Kind] | Sequence[Kind]  # by step key, or in order
_UNNAMED = Site(op="step", line=None, code="", fingerprint="", plan_ids=())


def sites_by_plan_id(sites: Iterable[Site]) -> dict[int, Site]:
    return {plan_id: site for site in sites for plan_id in site.plan_ids}


def name_steps(planned: Iterable[PlannedStep], sites: Iterable[Site]) -> tuple[Step, ...]:
    site_of = sites_by_plan_id(sites)
    steps: dict[tuple[int, Kind | None], Step] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for found in planned:
        site = site_of.get(found.plan_id, _UNNAMED)
        if found.only_names_a_source and site.op == "createDataFrame":
            continue
        repeat = (id(site), found.kind)
        if (step := steps.get(repeat)) is None:
            # Without the line, so that a label survives edits elsewhere.
            identity = (site.op, site.fingerprint)
            seen[identity] += 1
            key = hashlib.sha256(repr((identity, seen[identity])).encode()).hexdigest()[:16]
            step = Step(key=key, op=site.op, line=site.line, code=site.code, kind=found.kind)
        # A call that surely shuffles in one round of a loop is wide, whatever its other rounds do.
        if not step.accepted or len(found.accepted) < len(step.accepted):
            steps[repeat] = step.model_copy(
                update={"accepted": found.accepted, "reason": found.reason}
            )
    return tuple(steps.values())


def labels_for(steps: Sequence[Step], labels: Labels) -> Sequence[Kind] | None:
    """One label for each step, or None if they do not fit."""
    if isinstance(labels, Mapping):
        complete = all(step.key in labels for step in steps)
        return [labels[step.key] for step in steps] if complete else None
    return labels if len(labels) == len(steps) else None
