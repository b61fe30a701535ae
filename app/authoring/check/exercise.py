"""Proves that an exercise passes what is right and fails what is wrong."""

import threading
from dataclasses import dataclass, field, replace

from app.authoring.check import steadiness
from app.authoring.check.findings import Findings, why_not_passed
from app.content.exercises import SUFFIXES
from app.content.models import Exercise, Generator, Language
from app.grading.answers import AnswerKey, result_of
from app.grading.compare import compare_tables
from app.grading.endings import bad_ending
from app.grading.execution import Task
from app.grading.grader import Grader
from app.grading.inputs import CaseInputs
from app.grading.program import Program
from app.grading.report import Report
from app.limits import PlatformFault

NEAR_A_LIMIT = 0.5


@dataclass(slots=True)
class ExerciseProof:
    grader: Grader
    exercise: Exercise
    cancel: threading.Event
    seen_generators: set[Generator]  # shared, since exercises often share a generator
    found: Findings = field(default_factory=lambda: Findings(exercises=1))

    def file(self, name: str = "exercise.toml") -> str:
        return f"exercises/{self.exercise.id}/{name}"

    def run(self) -> Findings:
        if self.exercise.kind == "classify":
            self._given_pipelines()
        elif (key := self._answer_key()) and self._steady(key) and self._solutions(key):
            self._cases_differ(key)
            self._starters()
            self._wrong_answers()
        return self.found

    def submit(self, program: Program, *, with_messages: bool = False) -> Report:
        """Without labels, which the planner decides, and without searching for a counterexample."""
        wrong = self.exercise.wrong_answers if with_messages else ()
        bare = replace(self.exercise, labelled=False, open=False, wrong_answers=wrong)
        report = self.grader.grade(bare, program, (), cancel=self.cancel)
        if report.verdict == "platform_fault":
            raise PlatformFault(why_not_passed(report))
        return report

    def _program_file(self, role: str, language: Language) -> str:
        return self.file(role + SUFFIXES[language])

    def _given_pipelines(self) -> None:
        for language, source in self.exercise.starters.items():
            file, program = self._program_file("starter", language), Program(source, language)
            ran = self.grader.run(program, self.exercise, cancel=self.cancel)
            labels = [step.accepted[0] for step in ran.steps if step.accepted]
            if ran.error:
                self.found.problem(file, ran.error.line, f"It fails: {ran.error.message}")
            elif not any(len(step.accepted) == 1 for step in ran.steps):
                self.found.problem(file, 1, "It has no step whose label could be wrong.")
            else:
                report = self.grader.grade(self.exercise, program, labels, cancel=self.cancel)
                self.found.submit_ms.setdefault(self.exercise.id, report.elapsed_ms)
                if report.verdict != "passed":
                    self.found.problem(file, 1, f"It fails: {why_not_passed(report)}")

    def _answer_key(self) -> AnswerKey | None:
        try:
            key = self.grader.keys.of(self.exercise)
            compare_tables(key.expected[0][:0], key.expected[0][:0], self.exercise.comparison)
        except ValueError as error:
            self.found.problem(self.file(), 1, f"`comparison`: {error}")
        except PlatformFault as fault:
            if not self._blame():
                self.found.problem(self.file(), 1, f"{fault} {fault.__cause__ or ''}".rstrip())
        else:
            return key
        return None

    def _blame(self) -> bool:
        """Runs each part alone, since the answer key keeps its errors to itself."""
        exercise = self.exercise
        language, source = next(iter(exercise.solutions.items()))
        for case in (exercise.visible_case, *exercise.hidden_cases):
            for rows in case.rows.values():
                if isinstance(rows, Generator) and self._fails(
                    rows.file, "The generator", Program(rows.source), [CaseInputs((), {}, {})]
                ):
                    return True
            try:
                inputs = self.grader.keys.inputs(exercise, case)
            except PlatformFault:
                return False
            file = self._program_file("solution", language)
            subject = f"In the case `{case.id}`, the solution"
            if self._fails(file, subject, Program(source, language), [inputs]):
                return True
        return False

    def _fails(self, file: str, subject: str, program: Program, cases: list[CaseInputs]) -> bool:
        runner = self.grader.runner
        execution = runner.execute(Task(program, cases, "grading", cancel=self.cancel))
        if result_of(execution) is not None:
            return False
        ending = bad_ending(execution, program, runner.limits, needs_result=True)
        if ending:
            self.found.problem(file, ending[1].line, f"{subject} fails: {ending[1].message}")
        return ending is not None

    def _steady(self, key: AnswerKey) -> bool:
        self.found.problems += steadiness.problems(
            self.grader, self.exercise, key, self.seen_generators, self.cancel
        )
        return self.found.ok

    def _solutions(self, key: AnswerKey) -> bool:
        for language, source in self.exercise.solutions.items():
            file = self._program_file("solution", language)
            report = self.submit(Program(source, language))
            if report.verdict != "passed":
                line = report.error.line if report.error else 1
                self.found.problem(file, line, f"The solution fails. {why_not_passed(report)}")
                continue
            for warning in report.warnings:
                self.found.problem(file, warning.line, f"It draws a warning: {warning.message}")
            for step in report.steps:
                if self.exercise.labelled and not step.accepted:
                    message = f"Spark cannot plan `{step.op}` alone. Set `labelled = false`."
                    self.found.problem(file, step.line, message)
            if self.exercise.id not in self.found.submit_ms:
                self.found.submit_ms[self.exercise.id] = report.elapsed_ms
                self._near_limits(file, key, report)
        return self.found.ok

    def _near_limits(self, file: str, key: AnswerKey, report: Report) -> None:
        limits = self.grader.runner.limits
        for used, most, unit in (
            (report.elapsed_ms / 1000, limits.wall_seconds, "seconds"),
            (sum(table.num_rows for table in key.expected), limits.result_rows, "result rows"),
            (sum(table.nbytes for table in key.expected) / 2**20, limits.result_mb, "MB of result"),
            (len(report.stdout.encode()) / 1024, limits.output_kb, "KB of printed output"),
        ):
            if used >= NEAR_A_LIMIT * most:
                self.found.note(file, 1, f"It uses {used:,.0f} of the {most:,} {unit} allowed.")

    def _cases_differ(self, key: AnswerKey) -> None:
        visible, *hidden = key.expected
        if not any(compare_tables(table, visible, self.exercise.comparison) for table in hidden):
            self.found.problem(
                self.file(),
                1,
                "A hard-coded copy of the visible answer passes. "
                "Give a hidden case rows that lead to another answer.",
            )

    def _starters(self) -> None:
        for language, source in self.exercise.starters.items():
            file = self._program_file("starter", language)
            report = self.submit(Program(source, language))
            if report.verdict == "passed":
                self.found.problem(file, 1, "The starter already passes.")
            elif self.exercise.kind == "cheaper" and not report.output_ok:
                message = f"A `cheaper` starter must give the right rows. {why_not_passed(report)}"
                self.found.problem(file, 1, message)

    def _wrong_answers(self) -> None:
        answers = self.exercise.wrong_answers
        for wrong in answers:
            # An exact copy is known by its text. A learner's answer is known by what it does.
            retyped = Program(wrong.source + "\n", wrong.language)
            report = self.submit(retyped, with_messages=True)
            said = {warning.message for warning in report.warnings}
            twin = next((other for other in answers if other.message in said), None)
            if report.verdict == "passed":
                message = "This wrong answer passes. Add a case that catches it."
            elif wrong.message in said:
                continue
            elif twin:
                message = f"It gets the message of `{twin.id}`. Add a case that tells them apart."
            else:
                message = f"It fails without its message. {why_not_passed(report)}"
            self.found.problem(wrong.file, report.error.line if report.error else 1, message)
