"""Judge each case and each label, and add up the score."""

from collections.abc import Sequence

import pyarrow as pa

from app.content.models import Case, Exercise
from app.grading.answers import result_of
from app.grading.compare import compare_tables
from app.grading.endings import hidden_ending
from app.grading.execution import Execution
from app.grading.report import CaseResult, Step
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


def score(exercise: Exercise, cases: Sequence[CaseResult], steps: Sequence[Step]) -> float:
    output = sum(case.passed for case in cases) / len(cases)
    if not exercise.labelled:
        return round(output, 4)
    right = sum(step.labelled_right for step in steps) / len(steps) if steps else 1
    labels = right if output == 1 else 0
    return round((1 - exercise.label_weight) * output + exercise.label_weight * labels, 4)
