"""Takes Runs and Submits in, puts them in the queue, and says how each is doing.

A submission's row is the truth about it. Its job is made again from the row after a restart or
a failed write.
"""

from copy import copy

from pydantic import BaseModel
from sqlalchemy.orm import Session

from app.classes import regrades
from app.classes.disclosure import ShownReport, shown_report
from app.classes.evidence import Evidence
from app.content.models import Course, Exercise
from app.db.database import Database, shared_url
from app.db.tables import Submission, User
from app.grading.grader import Grader
from app.grading.program import Program
from app.grading.report import Report
from app.jobs import admission, submissions, tasks
from app.jobs.changes import Changes
from app.jobs.local import LocalQueue
from app.jobs.orders import Load, Order, Queue
from app.jobs.queue import Job, Priority, State
from app.jobs.submissions import Answer
from app.jobs.warm_up import Starting
from app.jobs.workshop import Workshop
from app.settings import Settings
from app.xray.models import Xray


class JobStatus(BaseModel):
    id: str
    state: State
    place: int = 0  # in the queue, from 1; 0 when not waiting
    report: Report | ShownReport | None = None
    xray: Xray | None = None  # in place of a report
    evidence: Evidence | None = None  # likewise


class Dispatcher:
    _queue: Queue
    workers: Starting  # whatever must be ready before a job can run

    def __init__(
        self,
        settings: Settings,
        course: Course,
        grader: Grader,
        database: Database,
        changes: Changes,
    ) -> None:
        self._limits = settings.limits
        self._workshop = Workshop(database, course, grader, grader)
        self._database = database
        self._changes = changes
        if url := shared_url(database):
            from app.jobs.shared.queue import SharedQueue

            self._queue = self.workers = SharedQueue(settings, url, changes)
        else:
            self._queue, self.workers = LocalQueue(settings, changes), grader

    @property
    def course(self) -> Course:
        return self._workshop.course

    def use(self, course: Course) -> None:
        """From now on."""
        self._workshop = self._workshop.for_course(course)

    def for_course(self, draft: Course) -> "Dispatcher":
        """One for trying a draft, which shares this queue and these limits."""
        twin = copy(self)
        twin._workshop = self._workshop.for_course(draft, on_draft=True)
        return twin

    def load(self) -> Load:
        """The queue's depth and its live workers."""
        return self._queue.load()

    def resume(self) -> None:
        """Queue what was accepted, and has neither a grade nor a job."""
        with self._database() as session:
            ungraded, unfinished = submissions.ungraded(session), regrades.unfinished(session)
        for row in ungraded:
            with self._database() as session, self._queue.turn(session, row.user_id):
                if fresh := session.get(Submission, row.id):
                    self._job_for(session, fresh, Priority.BACKGROUND)
        for regrade_id in unfinished:
            self.regrade(regrade_id)

    def regrade(self, regrade_id: int) -> None:
        """One attempt at a time, each behind any learner who is waiting."""
        # It takes its turns as a learner of its own, so it holds one worker at most.
        order = Order(tasks.Regrade(regrade_id), -regrade_id, Priority.BACKGROUND)
        with self._database() as session:
            self._queue.add(session, order, self._workshop)

    def drain(self, seconds: float) -> None:
        self._queue.drain(seconds)

    def close(self) -> None:
        self._queue.close()

    def run(self, user: User, program: Program, exercise: Exercise | None = None) -> Job:
        return self._queue_run(user, tasks.Run(program, exercise.id if exercise else None))

    def xray(
        self, user: User, program: Program, exercise: Exercise | None, step: int | None
    ) -> Job:
        task = tasks.Examine(program, exercise.id if exercise else None, step)
        return self._queue_run(user, task)

    def evidence(self, user: User, program: Program, exercise: Exercise) -> Job:
        return self._queue_run(user, tasks.GatherEvidence(program, exercise.id))

    def submit(self, user: User, exercise: Exercise, answer: Answer) -> Job:
        with self._database() as session, self._queue.turn(session, user.id):
            if answer.entry:
                answer.entry.lock(session)
            if repeat := submissions.find_request(session, user, answer):
                return self._job_for(session, repeat)
            self._admit(session, user, answer.program)
            row, plain = submissions.accept(session, user, answer, exercise)
            order = Order(tasks.Grade.of(row, plain=plain), user.id, id=row.id)
            return self._queue.add(session, order, self._workshop)

    def find_run(self, user: User, run_id: str) -> Job | None:
        job = self._queue.find(run_id)
        return job if job and job.user_id == user.id and job.kind in tasks.RUN_KINDS else None

    def find_submission(self, user: User, submission_id: str) -> Job | None:
        # A waiting class asks often, and the queue can answer without the learner's lock.
        job = self._queue.find(submission_id)
        if job and job.user_id == user.id and job.kind == "submit" and not job.finished:
            return job
        with self._database() as session, self._queue.turn(session, user.id):
            row = submissions.find_visible(session, user, submission_id)
            return None if row is None else self._job_for(session, row)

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

        if known_place == 0 and (moment := min(seconds, self._queue.pick_up_seconds)):
            # A job on its way to an idle worker is not waiting in line.
            await self._changes.wait_until(lambda: job.state != "queued", moment)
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

    def _queue_run(self, user: User, task: tasks.Run | tasks.Examine | tasks.GatherEvidence) -> Job:
        with self._database() as session, self._queue.turn(session, user.id):
            self._admit(session, user, task.program)
            return self._queue.add(session, Order(task, user.id), self._workshop)

    def _admit(self, session: Session, user: User, program: Program) -> None:
        admission.check_size(self._limits, program)
        self._queue.admit(session, user.id)

    def _job_for(
        self, session: Session, row: Submission, priority: Priority = Priority.INTERACTIVE
    ) -> Job:
        if row.state == "queued":
            job = self._queue.find(row.id)
            if job and not job.finished:
                return job
            session.refresh(row)  # a job that has just ended is not a lost one
        if row.state == "queued":
            order = Order(tasks.Grade.of(row), row.user_id, priority, row.id)
            return self._queue.add(session, order, self._workshop)
        report = Report.model_validate_json(row.report_json) if row.report_json else None
        shown = report and shown_report(session, row, report)
        return Job(row.id, row.user_id, state=row.state, report=shown)
