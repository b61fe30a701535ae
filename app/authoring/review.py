"""Checks the draft in the background, and publishes it only if nothing is wrong."""

import logging
import threading
from collections.abc import Hashable

from pydantic import BaseModel, ConfigDict

from app.authoring.check.course import Part, follow_links, prove, select
from app.authoring.check.findings import Findings
from app.authoring.check.outputs import with_true_outputs
from app.authoring.draft import Draft
from app.authoring.live import LiveCourse
from app.authoring.refusal import DraftChanged, NotPossible
from app.authoring.review_log import Progress, ReviewLog
from app.content.models import Course, Exercise
from app.db.course_tables import Manifest
from app.grading.grader import Grader
from app.limits import Cancelled, PlatformFault

log = logging.getLogger(__name__)

_REPORT_EVERY_SECONDS = 0.5


class ReviewRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    only: list[str] = []
    mutants: bool = False
    update: bool = False
    publish: bool = False


class Reviewer:
    """One review at a time among all processes, since learners share this Spark."""

    def __init__(self, draft: Draft, live: LiveCourse, grader: Grader) -> None:
        self._draft = draft
        self._live = live
        self._grader = grader
        self._proved: set[Hashable] = set()
        self._running: tuple[threading.Thread, threading.Event] | None = None
        self.log = ReviewLog(live.record.database, live.record.id)

    def start(self, request: ReviewRequest) -> None:
        run, cancel = self.log.begin(), threading.Event()
        thread = threading.Thread(target=self._oversee, args=(run, request, cancel), name="review")
        thread.start()
        self._running = thread, cancel

    def close(self) -> None:
        if self._running:
            thread, cancel = self._running
            cancel.set()
            thread.join()

    def _oversee(self, run: str, request: ReviewRequest, cancel: threading.Event) -> None:
        progress = Progress()
        work = threading.Thread(target=self._run, args=(request, progress, cancel))
        work.start()
        while not progress.finished:
            work.join(_REPORT_EVERY_SECONDS)
            progress.finished = not work.is_alive()
            try:
                if not self.log.report(run, progress):
                    cancel.set()
            except Exception:
                log.exception("A check's progress could not be stored.")
                cancel.set()

    def _run(self, request: ReviewRequest, progress: Progress, cancel: threading.Event) -> None:
        try:
            progress.findings = self._review(request, progress, cancel).as_json()
        except Cancelled:
            progress.failure = "The check was cancelled."
        except (NotPossible, PlatformFault, OSError) as error:
            progress.failure = str(error)
        except Exception:
            log.exception("A check failed through our fault.")
            progress.failure = "Something went wrong on our side. The server's log says what."

    def _review(
        self, request: ReviewRequest, progress: Progress, cancel: threading.Event
    ) -> Findings:
        def advance(done: int, total: int) -> None:
            progress.done, progress.total = done, total

        version, reading = self._draft.read_with_version()
        row = self._live.record.read()
        if row.draft_version != version:
            raise DraftChanged
        selection = select(reading, () if request.publish else request.only)
        if selection.problems:
            return Findings(problems=list(selection.problems))
        parts, shared = selection.parts, _shared(row.draft)
        if request.publish:
            live, shared_changed = self._live.courses.live(), shared != _shared(row.base)
            parts = tuple(
                part
                for part in parts
                if _identity(part, shared) not in self._proved
                and not _is_live(part, live, shared_changed)
            )
        found = prove(
            Grader(reading.course, self._grader.runner),
            reading.course,
            self._draft.root,
            parts,
            mutants=request.mutants,
            progress=advance,
            cancel=cancel,
        )
        if request.publish:
            # An edit may have renamed a heading that an unchanged page links to.
            rest = [part for part in selection.parts if part not in parts]
            found.add(follow_links(reading.course, self._draft.root, rest))
        if found.ok:
            self._proved.update(_identity(part, shared) for part in parts)
        if request.publish and found.ok:
            self._live.source.publish(version)
            progress.published = True
        elif request.update and not request.publish:
            mended = with_true_outputs(found, lambda name: self._draft.content(row.draft[name]))
            self._draft.amend(mended, version)
        return found


def _is_live(part: Part, live: Course, shared_changed: bool) -> bool:
    if isinstance(part, Exercise):
        return part.id in live.exercises and live.exercises[part.id].version == part.version
    return not shared_changed and part in live.parts


def _shared(files: Manifest) -> Hashable:
    """Those that a lesson's code might read."""
    own = ("lessons/", "exercises/", "reference/")
    return frozenset(item for item in files.items() if not item[0].startswith(own))


def _identity(part: Part, shared: Hashable) -> Hashable:
    return (part.id, part.version) if isinstance(part, Exercise) else (part, shared)
