"""Judge each case and each label, and add up the score."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from app.content.models import Case, Exercise
from app.feedback.problem import Problem
from app.grading.answers import result_of
from app.grading.compare import compare_tables
from app.grading.endings import hidden_ending
from app.grading.execution import Execution
from app.grading.report import CaseResult, Report
from app.grading.steps import Labels, labels_for
from app.grading.views import table_view

_DIFFERING_ROWS_SHOWN = 20


def judge_case(
    exercise: Exercise, case: Case, expected: pa.Table, execution: Execution
) -> CaseResult:
    hidden = case is not exercise.visible_case
    passed = CaseResult(id=case.id, description=case.description, hidden=hidden, passed=True)
    actual = result_of(execution)
    if actual is None:
        return passed.model_copy(update={"passed": False, "message": hidden_ending(execution)})
    difference = compare_tables(expected, actual, exercise.comparison)
    if difference is None:
        return passed
    if hidden:
        return passed.model_copy(update={"passed": False})
    rows = {"missing": difference.missing, "extra": difference.extra}
    shown = {
        name: table_view(table, _DIFFERING_ROWS_SHOWN) for name, table in rows.items() if table
    }
    return passed.model_copy(update={"passed": False, "message": difference.message, **shown})


def with_labels(report: Report, exercise: Exercise, labels: Labels) -> Report:
    """Puts each label on its step. Labels that were given for other steps end the grading."""
    if not exercise.labelled:
        return report
    steps = report.steps
    given = labels_for(steps, labels)
    if given is None and isinstance(labels, Mapping):
        changed = report.model_copy(update={"verdict": "failed", "steps_changed": True})
        return changed.without_kinds()
    if given is None:
        miscount = Problem(
            message=f"Steps in the pipeline: {len(steps)}. Labels given: {len(labels)}.",
            hint="Give one label for each step, in order.",
        )
        return report.model_copy(update={"warnings": (*report.warnings, miscount)})
    labelled = zip(steps, given, strict=True)
    steps = tuple(step.model_copy(update={"label": label}) for step, label in labelled)
    return report.model_copy(update={"steps": steps})


def with_marks(report: Report, exercise: Exercise, labels: Labels) -> Report:
    """For a report whose cases and requirements have been judged."""
    steps, requirements = report.steps, report.requirements
    output_ok = all(case.passed for case in report.cases)
    labels_fit = not exercise.labelled or labels_for(steps, labels) is not None
    right_labels = _share([step.labelled_right for step in steps]) if exercise.labelled else 1
    met = _share([requirement.met for requirement in requirements])
    label_weight = exercise.label_weight if exercise.labelled else 0
    weights = [case.weight for case in (exercise.visible_case, *exercise.hidden_cases)]
    earned = sum(weight for weight, case in zip(weights, report.cases, strict=True) if case.passed)
    score = (1 - label_weight - exercise.plan_weight) * earned / sum(weights)
    if output_ok:
        score += label_weight * right_labels + exercise.plan_weight * met
    passed = output_ok and labels_fit and right_labels == met == 1
    verdict = "passed" if passed else "failed"
    return report.model_copy(
        update={"verdict": verdict, "output_ok": output_ok, "score": round(score, 4)}
    )


def _share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / len(outcomes) if outcomes else 1
