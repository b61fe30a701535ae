"""Take an X-ray: run the program on its visible data, then ask the engine what Spark did."""

import logging
import threading
import time
from typing import TypeVar

from app.connect.messages import Answer, Failure
from app.content.models import Exercise
from app.engine.client import EngineClient
from app.engine.protocol import Evaluation, Rows
from app.engine.xray_protocol import EvaluateLatest, Sampled, Trace, Traced, XrayRequest
from app.feedback.problem import Problem
from app.grading.execution import PREVIEW_ROWS, Execution, Task, preview
from app.grading.grader import Grader
from app.grading.program import Program
from app.limits import Cancelled, LimitExceeded
from app.xray.changes import changes
from app.xray.models import Xray
from app.xray.pipeline import Pipeline
from app.xray.stages import Staging
from app.xray.step_data import step_data

_log = logging.getLogger(__name__)
R = TypeVar("R")

_FAILED = Problem(
    message="The X-ray needs code that runs to its end.", hint="Run it to see what goes wrong."
)
_NO_FRAME = Problem(
    message="There is no DataFrame to look at.", hint="Assign one to `result`, or show one."
)
_NO_STEP = Problem(message="The pipeline has no such step.")
_OUR_FAULT = Problem(message="Something went wrong on our side.", hint="Try again.")


class _Unavailable(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def examine(
    grader: Grader,
    program: Program,
    exercise: Exercise | None = None,
    *,
    step: int | None = None,
    cancel: threading.Event | None = None,
) -> Xray:
    """With `step`, also that step's data. Blocks, and raises only Cancelled."""
    started = time.monotonic()
    xray = Xray(problem=_FAILED)

    def follow_up(engine: EngineClient, execution: Execution) -> None:
        nonlocal xray
        try:
            xray = _examine(engine, execution, step)
        except _Unavailable as unavailable:
            xray = Xray(problem=unavailable.problem)

    try:
        cases = [grader.visible_inputs(exercise)]
        task = Task(program, cases, "default", cancel=cancel, follow_up=follow_up)
        stop = grader.runner.execute(task).stop
        if isinstance(stop, LimitExceeded):
            hint = "The X-ray runs the whole pipeline, so try it on less data or fewer steps."
            xray = Xray(problem=Problem(message=str(stop), hint=hint))
    except Cancelled:
        raise
    except Exception:
        _log.exception("An X-ray failed through our fault.")
        xray = Xray(problem=_OUR_FAULT)
    return xray.model_copy(update={"elapsed_ms": round((time.monotonic() - started) * 1000)})


def _examine(engine: EngineClient, execution: Execution, step: int | None) -> Xray:
    def ask(request: XrayRequest, expected: type[R]) -> R:
        reply = engine.ask(request)
        if isinstance(reply, expected):
            return reply
        if isinstance(reply, Failure):
            # Spark may never have computed a value that a later step drops.
            raise _Unavailable(
                Problem(
                    message="Spark raised an error when it worked this out in full.",
                    detail=reply.message,
                )
            )
        raise _Unavailable(_NO_FRAME if isinstance(reply, Answer) else _FAILED)

    if execution.finished.raised or execution.stop:
        raise _Unavailable(_FAILED)
    evaluation = execution.evaluation or ask(EvaluateLatest(rows=PREVIEW_ROWS + 1), Evaluation)
    if not isinstance(evaluation.output, Rows):
        raise _Unavailable(_FAILED)
    traced = ask(Trace(few_rows=preview(evaluation.output).total_rows is not None), Traced)
    pipeline = Pipeline(traced, evaluation.steps, execution.finished.sites)
    if step is not None and step >= len(pipeline.steps):
        raise _Unavailable(_NO_STEP)
    staging = Staging(pipeline)
    return Xray(
        steps=tuple(pipeline.steps),
        stages=staging.stages(),
        operators=staging.operators(),
        changes=changes(pipeline),
        data=None if step is None else step_data(pipeline, step, lambda r: ask(r, Sampled)),
    )
