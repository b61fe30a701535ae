"""Judge an exercise's plan requirements, and point at the line that broke each one."""

import re
from collections import defaultdict
from collections.abc import Sequence

from app.content.models import Requirement, Rule
from app.engine import protocol as engine
from app.engine.client import EngineClient
from app.grading.execution import Execution
from app.grading.report import RequirementResult
from app.grading.steps import sites_by_plan_id
from app.limits import PlatformFault
from app.plans.trait_names import Trait

_FORBIDDEN: dict[Rule, tuple[Trait, str]] = {
    "no_python_udf": ("python", "This sends rows out to Python. Use built-in functions."),
    "no_collect": ("collect", "This brings rows to the client. Keep the work in Spark."),
    "no_cartesian_product": (
        "all_pairs",
        "This compares every row of one side with every row of the other. Join on equal keys.",
    ),
    "no_unpartitioned_window": (
        "unpartitioned_window",
        "This window has no `partitionBy`, so every row moves into one partition.",
    ),
}
_COLLECTING_CALL = re.compile(
    r"^[^#]*\.(?:(?:collect|toPandas|toArrow|toLocalIterator|first)\(\s*\)|(?:take|head|tail)\()"
)


def ask_for_traits(
    requirements: Sequence[Requirement], client: EngineClient, execution: Execution
) -> None:
    """A second time, for the lines, only if there is a breach to point at."""
    if execution.finished.plan is None or execution.stop or execution.failure:
        return
    for with_steps in (False, True):
        reply = client.ask(engine.ListTraits(plan=execution.finished.plan, with_steps=with_steps))
        if not isinstance(reply, engine.Traits):
            raise PlatformFault("Spark could not describe the plan.")
        execution.traits = reply
        if all(judge_requirement(each, execution, "").met for each in requirements):
            return


def judge_requirement(
    requirement: Requirement, execution: Execution, source: str
) -> RequirementResult:
    assert execution.traits is not None
    sites = sites_by_plan_id(execution.finished.sites)
    lines: defaultdict[Trait, list[int | None]] = defaultdict(list)
    for trait, plan_id in execution.traits.found:
        site = None if plan_id is None else sites.get(plan_id)
        lines[trait].append(site.line if site else None)
    line, message = _breach(requirement, lines)
    if message and requirement.rule == "no_collect":
        line = _collecting_line(source, line)
    return RequirementResult(
        description=requirement.description, met=not message, line=line, message=message
    )


def _breach(
    requirement: Requirement, lines: defaultdict[Trait, list[int | None]]
) -> tuple[int | None, str | None]:
    def first(trait: Trait, start: int = 0) -> int | None:
        return next(filter(None, lines[trait][start:]), None)

    rule, most = requirement.rule, requirement.most or 0
    if rule in _FORBIDDEN and lines[_FORBIDDEN[rule][0]]:
        trait, message = _FORBIDDEN[rule]
        return first(trait), message
    if rule == "max_shuffles" and (count := len(lines["shuffle"])) > most:
        places = sorted(set(filter(None, lines["shuffle"])))
        where = (
            f", at line{'s' * (len(places) > 1)} {', '.join(map(str, places))}" if places else ""
        )
        return first("shuffle", most), f"The plan has {count} shuffle{'s' * (count > 1)}{where}."
    if rule == "broadcast_join" and not lines["broadcast_join"]:
        if not lines["join"]:
            return None, "The plan has no join."
        return first("join"), (
            "Spark does not plan this as a broadcast hash join. Join on equal keys, and hint at "
            "the small side, which must not be a side whose unmatched rows are kept."
        )
    if rule == "filter_reaches_scan" and not lines["filtered_scan"]:
        return first("filter"), (
            "No filter reaches the file scan. Compare a column of the file, as it is, with a "
            "value, before any step that Spark cannot move the filter past."
        )
    return None, None


def _collecting_line(source: str, frame_line: int | None) -> int | None:
    """Spark knows only where the collected frame was made. The call comes there or later."""
    for number, text in enumerate(source.split("\n"), 1):
        if number >= (frame_line or 0) and _COLLECTING_CALL.match(text):
            return number
    return frame_line
