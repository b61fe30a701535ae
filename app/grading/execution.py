"""Run a program once: in a sandbox, with a lease on the engine, and again if we were at fault."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from app.connect.arrow import from_stream
from app.connect.messages import Answer, Failure, Refusal, Upload
from app.engine import protocol as engine
from app.engine.client import EngineClient, Inconclusive, connect
from app.engine.endpoint import Endpoint
from app.grading.inputs import CaseInputs
from app.grading.program import Program
from app.grading.report import Display, TableView
from app.grading.views import table_view
from app.limits import Cancelled, LimitExceeded, Limits, PlatformFault, Refused
from app.sandbox.pool import SandboxPool
from app.sandbox.process import Sandbox, SandboxDied
from app.sandbox.protocol import Examine, Finished, Job, Raised, Reply, Request, Show, Source

_log = logging.getLogger(__name__)
PREVIEW_ROWS = 100
_TRIES = 5
_DEATHS = 3


@dataclass(frozen=True, slots=True)
class Task:
    program: Program
    cases: Sequence[CaseInputs]  # the script runs on the first
    profile: engine.Profile
    hidden: bool = False  # nobody will read its output, its steps or its errors
    any_order: bool = False  # the order of its rows will not be judged
    cancel: threading.Event | None = None
    # Called once the result has been evaluated, to ask the engine more about it.
    follow_up: "Callable[[EngineClient, Execution], None] | None" = None
    examine: Examine = "nothing"


@dataclass(slots=True)
class Execution:
    finished: Finished = field(default_factory=Finished)
    stop: LimitExceeded | Refusal | None = None  # we ended it
    evaluation: engine.Evaluation | None = None
    traits: engine.Traits | None = None  # of the plan, if they were asked for
    culprit: int | None = None  # the plan id of the call that Spark failed on
    stdout: str = ""
    stderr: str = ""
    displays: list[Display] = field(default_factory=list)
    files: tuple[str, ...] = ()

    @property
    def failure(self) -> Failure | None:
        if self.evaluation and isinstance(self.evaluation.output, Failure):
            return self.evaluation.output
        return self.finished.raised.failure if self.finished.raised else None


@dataclass(frozen=True, slots=True)
class Runner:
    sandboxes: SandboxPool
    endpoint: Endpoint
    limits: Limits

    def execute(self, task: Task) -> Execution:
        """Raises Cancelled, or PlatformFault once it has tried enough."""
        alone, deaths, faults = False, 0, 0
        while True:
            attempt = _Attempt(task, self.limits)
            try:
                return attempt.run(self.sandboxes, self.endpoint, alone)
            except Inconclusive as doubt:
                if alone:
                    attempt.execution.stop = doubt.limit
                    return attempt.execution
                alone = True
            except SandboxDied:
                deaths += 1
                if deaths == _DEATHS:
                    attempt.execution.finished = Finished(raised=_SUDDEN_END)
                    return attempt.execution
            except (PlatformFault, OSError) as fault:
                faults += 1
                _log.info("A run is tried again: %s", fault)
                if faults == _TRIES:
                    raise PlatformFault(str(fault)) from fault


_SUDDEN_END = Raised(exception="SuddenEnd", message="")


class _Attempt:
    _engine: EngineClient

    def __init__(self, task: Task, limits: Limits) -> None:
        self.execution = Execution()
        self._task = task
        self._limits = limits
        self._seconds_in_spark = 0.0
        self._displayed = 0
        self._asked_spark = False

    def run(self, sandboxes: SandboxPool, endpoint: Endpoint, alone: bool) -> Execution:
        execution = self.execution
        with connect(endpoint, self._check_wanted) as self._engine, sandboxes.take() as sandbox:
            self._open(sandbox, alone)
            try:
                self._run_script(sandbox)
                self._examine_result()
                if self._task.follow_up:
                    self._task.follow_up(self._engine, execution)
            except LimitExceeded as limit:
                execution.stop = limit
            except Refused as refused:
                execution.stop = Refusal(message=str(refused), hint=refused.hint)
            finally:
                execution.stdout, execution.stderr = sandbox.printed()
        return execution

    def _check_wanted(self) -> None:
        if self._task.cancel is not None and self._task.cancel.is_set():
            raise Cancelled

    def _open(self, sandbox: Sandbox, alone: bool) -> None:
        first, *others = self._task.cases
        # Python can read a case's files without our seeing it, so such a plan is never bound.
        if any(case.files for case in self._task.cases):
            others = []
        request = engine.Open(
            inputs=first.tables,
            other_cases=tuple(case.tables for case in others),
            any_order=self._task.any_order,
            profile=self._task.profile,
            limits=self._limits,
            scratch=str(sandbox.scratch),
            alone=alone,
        )
        streams = {key: rows for case in (first, *others) for key, rows in case.streams.items()}
        self._engine.open(request, streams)
        for path, content in first.files.items():
            self._engine.ask(Upload(path=path, content=content))

    def _run_script(self, sandbox: Sandbox) -> None:
        program, case = self._task.program, self._task.cases[0]
        job = Job(
            source=_source(program),
            prelude=tuple(map(_source, program.prelude)),
            notebook=program.notebook,
            silent=self._task.hidden,
            tables=tuple(table.name for table in case.tables),
            files=dict(case.files),
            examine=self._task.examine,
            most_requests=self._limits.spark_requests,
        )

        def tick() -> None:
            self._check_wanted()
            sandbox.check()

        self._engine.tick = tick
        try:
            self.execution.finished = sandbox.run(job, self._answer, self._check_wanted)
        except LimitExceeded as limit:
            if (
                limit.name == "wall_seconds"
                and self._seconds_in_spark > self._limits.wall_seconds / 2
            ):
                raise Inconclusive(limit) from None
            raise

    def _answer(self, request: Request) -> Reply:
        self._asked_spark = True
        started = time.monotonic()
        reply = self._display(request) if isinstance(request, Show) else self._engine.ask(request)
        self._seconds_in_spark += time.monotonic() - started
        assert isinstance(reply, Reply)
        return reply

    def _display(self, show: Show) -> engine.Reply:
        reply = self._engine.ask(engine.Preview(plan=show.plan, rows=PREVIEW_ROWS + 1))
        if not isinstance(reply, engine.Rows):
            return reply
        display = Display(position=max(show.position, 0), table=preview(reply))
        self._displayed += len(display.model_dump_json())
        if self._displayed > 4 * 1024 * self._limits.output_kb:
            raise LimitExceeded.of(self._limits, "output_kb")
        self.execution.displays.append(display)
        return Answer()

    def _examine_result(self) -> None:
        execution, task = self.execution, self._task
        if execution.finished.plan is not None:
            rows = PREVIEW_ROWS + 1 if task.profile == "default" else None
            request = engine.Evaluate(
                plan=execution.finished.plan, classify=not task.hidden, rows=rows
            )
            reply = self._engine.ask(request)
            if isinstance(reply, Refusal):
                execution.stop = reply
            elif isinstance(reply, Failure):
                execution.evaluation = engine.Evaluation(output=reply)
            else:
                assert isinstance(reply, engine.Evaluation)
                execution.evaluation = reply
        if task.hidden:
            return
        if self._asked_spark:
            listing = self._engine.ask(engine.ListFiles())
            assert isinstance(listing, engine.Files)
            execution.files = tuple(
                path for path in listing.paths if path not in task.cases[0].files
            )
        if execution.failure:
            # Only a nicety: without it, the error still has the line that raised.
            with suppress(LimitExceeded, Inconclusive):
                culprit = self._engine.ask(engine.Blame())
                execution.culprit = culprit.plan_id if isinstance(culprit, engine.Culprit) else None


def preview(rows: engine.Rows) -> TableView:
    """Of a result that was fetched with one row more than is shown."""
    table = from_stream(rows.stream)
    view = table_view(table, PREVIEW_ROWS)
    return view.model_copy(update={"total_rows": None}) if table.num_rows > PREVIEW_ROWS else view


def _source(program: Program) -> Source:
    return Source(text=program.source, language=program.language)
