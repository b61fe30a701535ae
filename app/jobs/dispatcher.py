"""Takes Runs and Submits in, hands them to the grader in turn, and says how each is doing.

A submission's row is the truth about it. Its job exists only while it waits or runs, and is
made again from the row after a restart or a failed write.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from copy import copy
from functools import partial
from uuid import uuid4

from pydantic import BaseModel
from sqlalchemy.orm import Session

from app.classes import evidence, regrades
from app.classes.disclosure import ShownReport, shown_report
from app.classes.evidence import Evidence
from app.content.models import Course, Exercise
from app.db.database import Database
from app.db.tables import Submission, User
from app.grading.grader import Grader
from app.grading.program import Program
from app.grading.report import Report
from app.jobs import admission, submissions
from app.jobs.changes import Changes
from app.jobs.marking import grade_submission, or_fault, regrade_next
from app.jobs.queue import FairQueue, Job, Priority, Result, State
from app.jobs.submissions import Answer
from app.settings import Settings
from app.xray.examine import examine
from app.xray.models import Xray

# Runs are not stored. A finished one is remembered long enough for its page to fetch it.
REMEMBERED_RUNS = 200


class JobStatus(BaseModel):
    id: str
    state: State
    place: int = 0  # in the queue, from 1; 0 when not waiting
    report: Report | ShownReport | None = None
    xray: Xray | None = None  # in place of a report
    evidence: Evidence | None = None  # likewise


class Dispatcher:
    def __init__(
        self,
        settings: Settings,
        course: Course,
        grader: Grader,
        database: Database,
        changes: Changes,
    ) -> None:
        self._limits = settings.limits
        self.course = course
        self._grader = grader
        self._playground = grader  # runs code on the course's own tables
        self._database = database
        self._changes = changes
        self._queue = FairQueue(settings.workers, changes.announce)
        self._rate = admission.RateLimit(settings.runs_per_minute)
        self._runs: OrderedDict[str, Job] = OrderedDict()
        # Held from looking for a submission to queueing it, so that none is queued twice.
        self._lock = threading.Lock()

    def use(self, course: Course) -> None:
        """From now on. Answer keys go by version, so those of unchanged exercises are kept."""
        self._playground = Grader(course, self._grader.runner)
        self.course = course

    def for_course(self, course: Course) -> "Dispatcher":
        """One that shares this queue and these limits."""
        twin = copy(self)
        twin.use(course)
        return twin

    def resume(self) -> None:
        """Queue what an earlier process accepted and did not grade."""
        with self._lock, self._database() as session:
            for row in submissions.ungraded(session):
                self._queue_submission(row, Priority.BACKGROUND)
            for regrade_id in regrades.unfinished(session):
                self.regrade(regrade_id)

    def regrade(self, regrade_id: int) -> None:
        """One attempt at a time, each behind any learner who is waiting."""

        def work(cancel: threading.Event) -> None:
            if regrade_next(self._database, self._grader, self.course, regrade_id, cancel):
                self.regrade(regrade_id)

        # It takes its turns as a learner of its own, so it holds one worker at most.
        self._queue.add(Job(uuid4().hex, -regrade_id, work, Priority.BACKGROUND))

    def close(self) -> None:
        self._queue.close()

    def run(self, user: User, program: Program, exercise: Exercise | None = None) -> Job:
        def work(cancel: threading.Event) -> Report:
            report = or_fault(
                partial(self._grader_for(exercise).run, program, exercise, cancel=cancel)
            )
            return report.without_kinds() if exercise else report

        return self._queue_run(user, program, work)

    def xray(
        self, user: User, program: Program, exercise: Exercise | None, step: int | None
    ) -> Job:
        def work(cancel: threading.Event) -> Xray:
            return examine(self._grader_for(exercise), program, exercise, step=step, cancel=cancel)

        return self._queue_run(user, program, work)

    def evidence(self, user: User, program: Program, exercise: Exercise) -> Job:
        return self._queue_run(
            user, program, partial(evidence.gather, self._grader, exercise, program)
        )

    def _queue_run(
        self, user: User, program: Program, work: Callable[[threading.Event], Result]
    ) -> Job:
        with self._lock:
            self._admit(user, program)
            job = Job(uuid4().hex, user.id, work)
            self._forget_old_runs()
            self._runs[job.id] = job
            self._queue.add(job)
        return job

    def submit(self, user: User, exercise: Exercise, answer: Answer) -> Job:
        with self._lock, self._database() as session:
            active = self._queue.unfinished()
            if answer.entry:
                answer.entry.lock(session)  # so that another process's copy of this request is seen
            if repeat := submissions.find_request(session, user, answer):
                return self._job_for(session, repeat, active)
            self._admit(user, answer.program)
            row, plain = submissions.accept(session, user, answer, exercise)
            session.commit()
            return self._queue_submission(row, Priority.INTERACTIVE, plain=plain)

    def find_run(self, user: User, run_id: str) -> Job | None:
        job = self._runs.get(run_id)
        return job if job and job.user_id == user.id else None

    def find_submission(self, user: User, submission_id: str) -> Job | None:
        with self._lock, self._database() as session:
            active = self._queue.unfinished()
            row = submissions.find_visible(session, user, submission_id)
            return None if row is None else self._job_for(session, row, active)

    def cancel_run(self, job: Job) -> None:
        self._queue.cancel(job)

    def cancel_submission(self, job: Job) -> None:
        with self._database.begin() as session:
            cancelled = submissions.store_cancellation(session, job.id)
        if cancelled:
            self._queue.cancel(job)

    async def wait(self, job: Job, seconds: float, known_place: int | None = None) -> JobStatus:
        """Until the job ends or, if a place is given, until it is somewhere else."""

        def has_news() -> bool:
            return job.finished or known_place not in (None, self._queue.place(job))

        await self._changes.wait_until(has_news, seconds)
        state = job.state
        if state != "done":
            return JobStatus(id=job.id, state=state, place=self._queue.place(job))
        if job.failure is not None:
            raise job.failure
        if isinstance(job.report, Xray):
            return JobStatus(id=job.id, state=state, xray=job.report)
        if isinstance(job.report, Evidence):
            return JobStatus(id=job.id, state=state, evidence=job.report)
        return JobStatus(id=job.id, state=state, report=job.report)

    def _grader_for(self, exercise: Exercise | None) -> Grader:
        return self._grader if exercise else self._playground

    def _admit(self, user: User, program: Program) -> None:
        admission.check_size(self._limits, program)
        admission.check_room(self._queue.unfinished(), user.id)
        self._rate.count(user.id)

    def _forget_old_runs(self) -> None:
        for job in list(self._runs.values())[:-REMEMBERED_RUNS]:
            if job.finished:
                del self._runs[job.id]

    def _job_for(self, session: Session, row: Submission, active: list[Job]) -> Job:
        """`active` must be older than `row`, or a job that has just ended would look lost."""
        if row.state == "queued":
            job = next((job for job in active if job.id == row.id), None)
            return job or self._queue_submission(row, Priority.INTERACTIVE)
        report = Report.model_validate_json(row.report_json) if row.report_json else None
        return Job(
            row.id,
            row.user_id,
            partial(self._grade, row, False),
            state=row.state,
            report=report and shown_report(session, row, report),
        )

    def _queue_submission(self, row: Submission, priority: Priority, *, plain: bool = False) -> Job:
        job = Job(row.id, row.user_id, partial(self._grade, row, plain), priority)
        self._queue.add(job)
        return job

    def _grade(self, row: Submission, plain: bool, cancel: threading.Event) -> Report:
        return grade_submission(self._database, self._grader, self.course, row, cancel, plain=plain)
