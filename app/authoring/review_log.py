"""How the latest check of a draft is going. Any process can follow it, or cancel it."""

import time
from datetime import timedelta
from typing import Any
from uuid import uuid4

from pydantic import BaseModel
from sqlalchemy import update

from app.authoring.refusal import NotPossible
from app.db.course_tables import CourseCheck, StoredCourse
from app.db.database import Database, lock
from app.db.tables import now

SILENCE_MEANS_DEATH = timedelta(seconds=30)
_ASK_EVERY_SECONDS = 0.1


class Progress(BaseModel):
    finished: bool = False
    done: int = 0
    total: int = 0
    published: bool = False
    failure: str | None = None
    findings: dict[str, Any] | None = None


class ReviewLog:
    def __init__(self, database: Database, course_id: int) -> None:
        self._database = database
        self._id = course_id
        self._update = update(CourseCheck).filter_by(course_id=course_id)

    def begin(self) -> str:
        with self._database.begin() as session:
            lock(session, StoredCourse.id, StoredCourse.id == self._id)
            if (last := session.get(CourseCheck, self._id)) and not _progress_of(last).finished:
                raise NotPossible("A check is already running.")
            run = uuid4().hex
            session.merge(
                CourseCheck(
                    course_id=self._id, run=run, heard_at=now(), cancelled=False, progress={}
                )
            )
        return run

    def report(self, run: str, progress: Progress) -> bool:
        """Whether this run should go on."""
        news = self._update.filter_by(run=run).values(
            heard_at=now(), progress=progress.model_dump()
        )
        with self._database.begin() as session:
            return session.scalar(news.returning(CourseCheck.cancelled)) is False

    def latest(self, wait_seconds: float = 0) -> Progress | None:
        """Answers sooner once the check has finished."""
        deadline = time.monotonic() + wait_seconds
        while True:
            with self._database() as session:
                row = session.get(CourseCheck, self._id)
            progress = _progress_of(row) if row else None
            if progress is None or progress.finished or time.monotonic() >= deadline:
                return progress
            time.sleep(_ASK_EVERY_SECONDS)

    def is_running(self) -> bool:
        return (progress := self.latest()) is not None and not progress.finished

    def cancel(self) -> None:
        with self._database.begin() as session:
            session.execute(self._update.values(cancelled=True))
        self.latest(SILENCE_MEANS_DEATH.total_seconds())


def _progress_of(row: CourseCheck) -> Progress:
    progress = Progress.model_validate(row.progress)
    if not progress.finished and now() - row.heard_at > SILENCE_MEANS_DEATH:
        return Progress(finished=True, failure="The server stopped during the check. Try again.")
    return progress
