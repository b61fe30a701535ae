"""Proves the lessons, exercises and reference of a course, several at a time."""

import os
import threading
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.authoring.check import links
from app.authoring.check.entry import prove_entry
from app.authoring.check.exercise import ExerciseProof
from app.authoring.check.findings import Findings
from app.authoring.check.lesson import LessonProof
from app.authoring.check.mutants import try_mutants
from app.authoring.check.questions import prove_questions
from app.content.loader import Reading
from app.content.markdown import LESSON_FILE
from app.content.models import Course, Entry, Exercise, Generator, Lesson
from app.content.problems import CourseProblem, suggestion
from app.grading.grader import Grader
from app.limits import PlatformFault

Part = Lesson | Exercise | Entry
Progress = Callable[[int, int], None]  # takes how many proofs are done, and how many there are
_MOST_AT_ONCE = 4
_REFERENCE = "reference"


@dataclass(frozen=True, slots=True)
class Selection:
    """The parts to prove, and what the loader has against them or against what they share."""

    parts: tuple[Part, ...]
    problems: tuple[CourseProblem, ...]


def select(reading: Reading, only: Collection[str] = ()) -> Selection:
    """`only` holds ids or paths. A mistake in some other part does not hold those up."""
    parts = reading.course.parts
    if not only:
        return Selection(parts, reading.problems)
    ids = {_owner(name) or name for name in only}
    known = set(map(_name_of, parts))
    if reference := {name for name in ids if name.rstrip("/") == _REFERENCE}:
        owners = known | {_owner(each.file) or "" for each in reading.problems}
        ids = ids - reference | {name for name in owners if name.startswith(f"{_REFERENCE}/")}
    problems = [each for each in reading.problems if _owner(each.file) in (None, *ids)]
    # The reference's README has nothing to run.
    known_or_broken = known | {_owner(each.file) for each in problems} | {f"{_REFERENCE}/README"}
    for name in sorted(ids - known_or_broken):
        what = "entry" if name.startswith(f"{_REFERENCE}/") else "lesson or exercise"
        message = f"There is no {what} `{name}`.{suggestion(name, known)}"
        problems.append(CourseProblem("course.toml", 1, message))
    return Selection(tuple(part for part in parts if _name_of(part) in ids), tuple(problems))


def _name_of(part: Part) -> str:
    """An entry may have the same id as a lesson."""
    return f"{_REFERENCE}/{part.id}" if isinstance(part, Entry) else part.id


def _owner(file: str) -> str | None:
    match Path(file).parts:
        case ("exercises", exercise_id, *_):
            return exercise_id
        case ("lessons", name):
            return lesson["id"] if (lesson := LESSON_FILE.fullmatch(name)) else name
        case ("reference", name):
            return f"{_REFERENCE}/{name.removesuffix('.md')}"
    return None


def prove(
    grader: Grader,
    course: Course,
    root: Path,
    parts: Collection[Part],
    *,
    mutants: bool = False,
    progress: Progress = lambda done, total: None,
    cancel: threading.Event | None = None,
) -> Findings:
    """`grader` must be one for `course`. Raises only Cancelled."""
    stop = cancel or threading.Event()
    generators: set[Generator] = set()

    def prove_exercise(exercise: Exercise) -> Findings:
        proof = ExerciseProof(grader, exercise, stop, generators)
        try:
            if proof.run().ok and mutants and exercise.kind != "classify":
                try_mutants(proof)
        except PlatformFault as fault:
            proof.found.problem(proof.file(), 1, f"It could not be checked. {fault}")
        return proof.found

    proofs: list[Callable[[], Findings]] = []
    for part in parts:
        if isinstance(part, Lesson):
            proofs.append(LessonProof(grader, part, stop).run)
            proofs.append(partial(prove_questions, grader, part, stop))
        elif isinstance(part, Entry):
            proofs.append(partial(prove_entry, grader, part, stop))
        else:
            proofs.append(partial(prove_exercise, part))

    found = follow_links(course, root, parts)
    progress(0, len(proofs))
    # One more than the cores, since a proof often waits for another process.
    with ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, _MOST_AT_ONCE)) as pool:
        try:
            for done, future in enumerate(as_completed(map(pool.submit, proofs)), 1):
                found.add(future.result())
                progress(done, len(proofs))
        except BaseException:
            stop.set()
            pool.shutdown(cancel_futures=True)
            raise
    return found


def follow_links(course: Course, root: Path, parts: Iterable[Part]) -> Findings:
    found, pages = Findings(), links.anchors_by_page(course)
    for part in parts:
        file = f"exercises/{part.id}/task.md" if isinstance(part, Exercise) else part.file
        for link in links.dead_links(part, pages):
            text = (root / file).read_text(encoding="utf-8")
            place = max(text.find(link[max(link.find("#"), 0) :]), 0)
            found.problem(file, text.count("\n", 0, place) + 1, f"The link `{link}` leads nowhere.")
    return found
