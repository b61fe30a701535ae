"""Performs tasks. The queue inside `serve` and the workers of a school both come through here."""

import threading
from dataclasses import dataclass, replace
from functools import partial

from app.classes import evidence
from app.classes.disclosure import shown_report
from app.content.models import Course, Exercise
from app.db.database import Database
from app.db.tables import Submission
from app.grading.grader import Grader
from app.grading.report import Report
from app.jobs.marking import grade_submission, or_fault, regrade_next
from app.jobs.queue import Result
from app.jobs.tasks import Examine, GatherEvidence, Grade, Regrade, Run, Task
from app.limits import Cancelled, PlatformFault
from app.xray.examine import examine


@dataclass(frozen=True, slots=True)
class Workshop:
    database: Database
    course: Course
    grader: Grader
    playground: Grader  # runs code on the course's own tables
    on_draft: bool = False

    def for_course(self, course: Course, *, on_draft: bool = False) -> "Workshop":
        """Answer keys go by version, so those of unchanged exercises are kept."""
        playground = Grader(course, self.grader.runner)
        return replace(self, course=course, playground=playground, on_draft=on_draft)

    def perform(self, task: Task, cancel: threading.Event) -> Result:
        """Raises Cancelled. To perform a task a second time does no harm."""
        match task:
            case Run():
                return or_fault(partial(self._run, task, cancel))
            case Examine():
                grader, exercise = self._setting(task.exercise_id)
                return examine(grader, task.program, exercise, step=task.step, cancel=cancel)
            case GatherEvidence():
                exercise = self._exercise(task.exercise_id)
                return evidence.gather(self.grader, exercise, task.program, cancel)
            case Grade():
                return self._grade(task, cancel)
            case Regrade():
                return regrade_next(
                    self.database, self.grader, self.course, task.regrade_id, cancel
                )

    def _run(self, task: Run, cancel: threading.Event) -> Report:
        grader, exercise = self._setting(task.exercise_id)
        report = grader.run(task.program, exercise, cancel=cancel)
        return report.without_kinds() if exercise else report

    def _grade(self, task: Grade, cancel: threading.Event) -> Report:
        try:
            return grade_submission(
                self.database, self.grader, self.course, task.row(), cancel, plain=task.plain
            )
        except Cancelled:
            # Perhaps a worker stored the grade and died before it could say so.
            with self.database() as session:
                row = session.get(Submission, task.id)
                if row is None or row.report_json is None:
                    raise
                return shown_report(session, row, Report.model_validate_json(row.report_json))

    def _setting(self, exercise_id: str | None) -> tuple[Grader, Exercise | None]:
        if exercise_id is None:
            return self.playground, None
        return self.grader, self._exercise(exercise_id)

    def _exercise(self, exercise_id: str) -> Exercise:
        if exercise_id not in self.course.exercises:
            raise PlatformFault("This exercise is no longer in the course.")
        return self.course.exercises[exercise_id]
