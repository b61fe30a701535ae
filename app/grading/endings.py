"""The verdict and the words for a run that did not end with a table."""

from app.connect.messages import Refusal
from app.feedback import errors
from app.feedback.problem import Problem
from app.grading.execution import Execution
from app.grading.program import Program
from app.grading.report import Verdict
from app.grading.steps import sites_by_plan_id
from app.limits import LimitExceeded, Limits


def limit_of(execution: Execution, limits: Limits) -> LimitExceeded | None:
    raised = execution.finished.raised
    if raised is not None and raised.limit in Limits.model_fields:
        return LimitExceeded.of(limits, raised.limit)
    return execution.stop if isinstance(execution.stop, LimitExceeded) else None


def bad_ending(
    execution: Execution, program: Program, limits: Limits, *, needs_result: bool
) -> tuple[Verdict, Problem] | None:
    finished = execution.finished
    raised = finished.raised
    raised_at = raised.line if raised else None

    def line_of(plan_id: int | None) -> int | None:
        site = None if plan_id is None else sites_by_plan_id(finished.sites).get(plan_id)
        return site.line if site else None

    if limit := limit_of(execution, limits):
        return "limit", errors.over_limit(limit, raised_at)
    refusal = execution.stop or (raised.refusal if raised else None)
    if isinstance(refusal, Refusal):
        line = line_of(refusal.plan_id) or raised_at
        return "refused", Problem(line=line, message=refusal.message, hint=refusal.hint)
    if failure := execution.failure:
        line = line_of(execution.culprit) or raised_at
        return "error", errors.from_spark(failure, line, program.language)
    if raised is not None:
        if raised.exception == "PermissionError":
            return "refused", errors.outside_sandbox(raised)
        return "error", errors.from_python(raised)
    if needs_result and finished.plan is None:
        return "error", errors.no_result(program.source, program.language, finished.result_type)
    return None


def hidden_ending(execution: Execution) -> str:
    raised, failure = execution.finished.raised, execution.failure
    name = errors.safe_name(
        failure.error_class if failure else raised.exception if raised else None
    )
    if failure or raised or execution.stop:
        return f"Your code raised {name} on this input."
    return "Your code left no DataFrame in `result` on this input."
