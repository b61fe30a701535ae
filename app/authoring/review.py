"""Checks the draft in the background, and publishes it only if nothing is wrong."""

import logging
import threading
from collections.abc import Hashable
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict

from app.authoring.check.course import Part, prove, select
from app.authoring.check.findings import Findings
from app.authoring.check.outputs import update_outputs
from app.authoring.course_files import Stamps, stamps_of
from app.authoring.draft import Draft
from app.authoring.live import LiveCourse
from app.authoring.refusal import NotPossible
from app.content.models import Exercise
from app.grading.grader import Grader
from app.limits import Cancelled, PlatformFault

log = logging.getLogger(__name__)


class ReviewRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    only: list[str] = []
    mutants: bool = False
    update: bool = False
    publish: bool = False


@dataclass(slots=True)
class Review:
    done: int = 0
    total: int = 0
    findings: Findings | None = None
    published: bool = False
    failure: str | None = None
    finished: threading.Event = field(default_factory=threading.Event)
    cancel: threading.Event = field(default_factory=threading.Event)

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class Reviewer:
    """One review at a time, since learners share this Spark."""

    def __init__(self, draft: Draft, live: LiveCourse, grader: Grader) -> None:
        self._draft = draft
        self._live = live
        self._grader = grader
        self._proved: set[Hashable] = set()
        self.latest: Review | None = None

    def start(self, request: ReviewRequest) -> Review:
        with self._draft.lock:
            if self.latest and not self.latest.finished.is_set():
                raise NotPossible("A check is already running.")
            review = self.latest = Review()
        threading.Thread(target=self._run, args=(request, review), name="review").start()
        return review

    def stop(self) -> None:
        if review := self.latest:
            review.cancel.set()
            review.finished.wait()

    def _run(self, request: ReviewRequest, review: Review) -> None:
        try:
            self._review(request, review)
        except Cancelled:
            review.failure = "The check was cancelled."
        except (NotPossible, PlatformFault, OSError) as error:
            review.failure = str(error)
        except Exception:
            log.exception("A check failed through our fault.")
            review.failure = "Something went wrong on our side. The server's log says what."
        finally:
            review.finished.set()

    def _review(self, request: ReviewRequest, review: Review) -> None:
        draft = self._draft
        with draft.lock:
            reading = draft.read()
            stamps, changes = stamps_of(draft.root), draft.changes()
        selection = select(reading, () if request.publish else request.only)
        if selection.problems:
            review.findings = Findings(problems=list(selection.problems))
            return
        parts = selection.parts
        if request.publish:
            shared_changed = any(map(_is_shared, changes))
            parts = tuple(
                part
                for part in parts
                if _identity(part, stamps) not in self._proved
                and not self._is_live(part, shared_changed)
            )
        found = review.findings = prove(
            Grader(reading.course, self._grader.runner),
            reading.course,
            draft.root,
            parts,
            mutants=request.mutants,
            progress=review.advance,
            cancel=review.cancel,
        )
        if found.ok:
            self._proved.update(_identity(part, stamps) for part in parts)
        if request.publish and found.ok:
            draft.publish(stamps)
            review.published = True
        elif request.update and not request.publish:
            with draft.lock:
                if stamps_of(draft.root) != stamps:
                    raise NotPossible("The draft changed while it was being checked. Try again.")
                update_outputs(draft.root, found)

    def _is_live(self, part: Part, shared_changed: bool) -> bool:
        course = self._live.course
        if isinstance(part, Exercise):
            return part.id in course.exercises and course.exercises[part.id].version == part.version
        return not shared_changed and part in course.parts


def _is_shared(name: str) -> bool:
    """Whether a lesson's code might read this file."""
    return not name.startswith(("lessons/", "exercises/", "reference/"))


def _identity(part: Part, stamps: Stamps) -> Hashable:
    if isinstance(part, Exercise):
        return part.id, part.version
    return part, frozenset(item for item in stamps.items() if _is_shared(item[0]))
