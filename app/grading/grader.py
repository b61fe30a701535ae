"""Run and Submit. The page, the API and the command line all come through here."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property, partial

from app.confinement import require_confinement
from app.content.models import Course, Exercise
from app.engine.client import connect
from app.engine.endpoint import Endpoint, open_endpoint
from app.engine.protocol import Rows
from app.feedback.errors import over_limit
from app.feedback.problem import Problem
from app.grading.answers import AnswerKeys, submit_task
from app.grading.each_case import all_cases
from app.grading.endings import bad_ending
from app.grading.execution import Execution, Runner, Task, preview
from app.grading.inputs import CaseInputs, case_inputs
from app.grading.marking import judge_case, with_labels, with_marks
from app.grading.program import Program
from app.grading.report import Report
from app.grading.requirements import ask_for_traits, judge_requirement
from app.grading.steps import Labels, name_steps
from app.grading.tutor import Submission, Tutor
from app.grading.warm_up import Traffic, warm_up_programs
from app.limits import Cancelled, LimitExceeded, PlatformFault
from app.settings import Settings

_log = logging.getLogger(__name__)


class Grader:
    """Its methods block, may be called from any thread, and raise only Cancelled."""

    def __init__(self, course: Course, runner: Runner) -> None:
        self._course = course
        self.runner = runner
        self.keys = AnswerKeys(runner)
        self._tutor = Tutor(runner)
        self._traffic = Traffic()
        self._serving = False
        self._started = threading.Event()
        self._closing = threading.Event()
        self._start_fault: PlatformFault | None = None

    @property
    def ready(self) -> bool:
        return self._started.is_set() and self._start_fault is None

    def wait_ready(self, timeout: float | None = None) -> None:
        if not self._started.wait(timeout):
            raise PlatformFault("Spark is taking too long to start.")
        if self._start_fault:
            raise self._start_fault

    def run(
        self,
        program: Program,
        exercise: Exercise | None = None,
        *,
        cancel: threading.Event | None = None,
    ) -> Report:
        def work() -> Report:
            case = self.visible_inputs(exercise)
            task = Task(program, [case], "default", cancel=cancel, examine="renames")
            execution = self.runner.execute(task)
            report = self._report(execution, task, needs_result=exercise is not None)
            output = execution.evaluation and execution.evaluation.output
            return (
                report.model_copy(update={"result": preview(output)})
                if isinstance(output, Rows)
                else report
            )

        report = self._guarded(program, work)
        if exercise and self._serving and not self.keys.has(exercise):
            # A Submit is likely to follow, and the first would have to wait for this.
            threading.Thread(target=self._prepare_quietly, args=(exercise,), daemon=True).start()
        return report

    def grade(
        self,
        exercise: Exercise,
        program: Program,
        labels: Labels,
        *,
        cancel: threading.Event | None = None,
    ) -> Report:
        return self._guarded(program, lambda: self._grade(exercise, program, labels, cancel))

    def visible_inputs(self, exercise: Exercise | None) -> CaseInputs:
        return self.keys.inputs(exercise, exercise.visible_case) if exercise else self._playground

    def prepare(self, exercise: Exercise) -> None:
        """Works out the expected rows now, rather than during the first Submit."""
        self.keys.of(exercise)

    def _prepare_quietly(self, exercise: Exercise) -> None:
        with suppress(PlatformFault, Cancelled):  # the Submit will meet it again, and report it
            self.prepare(exercise)

    def _grade(
        self, exercise: Exercise, program: Program, labels: Labels, cancel: threading.Event | None
    ) -> Report:
        key = self.keys.of(exercise)
        if exercise.kind == "classify":
            # Only the labels are the learner's.
            language = (
                program.language
                if program.language in exercise.starters
                else next(iter(exercise.starters))
            )
            program = Program(exercise.starters[language], language)
        follow_up = (
            partial(ask_for_traits, exercise.requirements) if exercise.requirements else None
        )
        task = submit_task(exercise, program, key.inputs, cancel=cancel, follow_up=follow_up)
        first = self.runner.execute(task)
        report = self._report(first, task, needs_result=True)
        executions = [first]
        if report.verdict == "passed":
            report = with_labels(report, exercise, labels)
        if report.verdict == "passed":
            outcome = all_cases(self.runner, task, first)
            if isinstance(outcome, LimitExceeded):
                stopped = {"verdict": "limit", "error": over_limit(outcome, None), "steps": ()}
                return report.model_copy(update=stopped)
            executions = outcome
            cases = zip(
                (exercise.visible_case, *exercise.hidden_cases),
                key.expected,
                executions,
                strict=True,
            )
            judged = tuple(judge_case(exercise, *case) for case in cases)
            required = exercise.requirements if all(case.passed for case in judged) else ()
            plan = tuple(judge_requirement(each, first, program.source) for each in required)
            report = report.model_copy(update={"cases": judged, "requirements": plan})
            report = with_marks(report, exercise, labels)
        if report.verdict == "error" or (report.cases and not report.output_ok):
            submission = Submission(exercise, key, program, executions, cancel)
            return self._tutor.explain(submission, report)
        return report

    def _report(self, execution: Execution, task: Task, *, needs_result: bool) -> Report:
        ending = bad_ending(execution, task.program, self.runner.limits, needs_result=needs_result)
        verdict, error = ending or ("passed", None)
        planned = execution.evaluation.steps if execution.evaluation else ()
        report = Report(
            verdict=verdict,
            error=error,
            stdout=execution.stdout,
            stderr=execution.stderr,
            displays=tuple(execution.displays),
            files=execution.files,
            steps=name_steps(planned, execution.finished.sites),
        )
        return self._tutor.review(task, execution, report)

    def _guarded(self, program: Program, work: Callable[[], Report]) -> Report:
        started = time.monotonic()
        limits = self.runner.limits
        try:
            if len(program.source.encode(errors="replace")) > limits.source_kb * 1024:
                report = Report(
                    verdict="limit", error=over_limit(LimitExceeded.of(limits, "source_kb"), None)
                )
            else:
                with self._traffic.job():
                    report = work()
        except Cancelled:
            raise
        except Exception as fault:
            _log.exception("A run failed through our fault.")
            reason = f" {fault}" if isinstance(fault, PlatformFault) else ""
            problem = Problem(
                message=f"Something went wrong on our side.{reason}",
                hint="This cost you nothing. Try again.",
            )
            report = Report(verdict="platform_fault", error=problem)
        return report.model_copy(update={"elapsed_ms": round((time.monotonic() - started) * 1000)})

    @cached_property
    def _playground(self) -> CaseInputs:
        case = self._course.playground
        return case_inputs(self._course.tables, case.rows, case.files)

    def _start(self, warm_up: bool) -> None:
        def tick() -> None:
            if self._closing.is_set():
                raise Cancelled

        try:
            for tries_left in reversed(range(3)):
                try:
                    with connect(self.runner.endpoint, tick):
                        break
                except PlatformFault:
                    if not tries_left:
                        raise
            for exercise, program in warm_up_programs(self._course) if warm_up else ():
                self._traffic.wait_for_a_lull()
                self.grade(exercise, program, (), cancel=self._closing)
                self.run(program, exercise, cancel=self._closing)
            self._serving = warm_up
        except PlatformFault as fault:
            self._start_fault = fault
        except Cancelled:
            self._start_fault = PlatformFault("Spark has been stopped.")
        finally:
            self._started.set()


@contextmanager
def open_grader(
    settings: Settings, course: Course, *, warm_up: bool = False, engine: Endpoint | None = None
) -> Iterator[Grader]:
    """Returns at once, while Spark starts. Raises ConfinementUnavailable."""
    require_confinement()
    from app.sandbox.pool import open_sandboxes

    opened = nullcontext(engine) if engine else open_endpoint(settings)
    with opened as endpoint, open_sandboxes(settings.limits) as sandboxes:
        grader = Grader(course, Runner(sandboxes, endpoint, settings.limits))
        starter = threading.Thread(target=grader._start, args=(warm_up,), name="start")
        starter.start()
        try:
            yield grader
        finally:
            grader._closing.set()
