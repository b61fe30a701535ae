"""The JSON API of classes, for the pages and for personal tokens."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from typing_extensions import TypedDict

from app.classes import agenda, attempts, gradebook, members
from app.classes.attempts import Entry
from app.classes.catalogue import Task
from app.classes.terms import Phase
from app.classes.withholding import withheld_from
from app.content.models import Check, Exercise
from app.db.class_tables import ClassRole
from app.db.tables import now
from app.jobs import submissions
from app.jobs.dispatcher import JobStatus
from app.progress import checks
from app.web.bodies import CheckBody, SubmissionBody
from app.web.desks import AtADesk
from app.web.routes.classes.access import Enrolled, InClass, ThisItem
from app.web.services import Account, Site, found, token_may

router = APIRouter(prefix="/api")

ITEM = "/classes/{class_id}/items/{item_id}"


class ListedClass(BaseModel):
    id: int
    title: str
    term: str
    time_zone: str
    role: ClassRole


class ListedItem(BaseModel):
    id: int
    kind: Literal["exercise", "check"]
    key: str  # an exercise's id, or `lesson/check`
    title: str
    points: float
    attempt_limit: int | None


class ListedAssignment(BaseModel):
    id: int
    class_id: int
    title: str
    phase: Phase
    opens_at: datetime
    due_at: datetime
    closes_at: datetime
    items: list[ListedItem]  # none until it opens


class Grade(TypedDict):  # not a model, as a large class has tens of thousands
    assignment_id: int
    title: str
    points: float | None
    possible: float
    accepted_at: datetime | None
    due_at: datetime
    late: bool
    missing: bool
    excused: bool
    overridden: bool


class LearnerGrades(BaseModel):
    name: str
    email: str | None
    student_id: str | None
    section: str | None
    grades: list[Grade]


class CheckFeedback(checks.Feedback):
    assigned: bool = True


def check_feedback(check: Check, chosen: Collection[int], withheld: bool) -> CheckFeedback:
    feedback = checks.feedback_for(check, chosen)
    return CheckFeedback(**dict(feedback) | ({"options": []} if withheld else {}))


@router.get("/classes", dependencies=[token_may("submit", "grades")])
def list_classes(site: Site, user: Account) -> list[ListedClass]:
    with site.database() as session:
        places = members.memberships(session, user)
    return [ListedClass.model_validate(vars(x.classroom) | {"role": x.role}) for x in places]


@router.get("/assignments", dependencies=[token_may("submit", "grades")])
def list_own_assignments(site: Site, user: Account) -> list[ListedAssignment]:
    """Those of every class in which you are a learner, with your own dates and limits."""
    with site.database() as session:
        all_terms = [each.terms for each in agenda.agenda(session, user)]
    listed = []
    for terms in all_terms:
        phase = terms.phase_at(now())
        items = [
            vars(x)
            | {"kind": "check" if x.is_check else "exercise", "attempt_limit": terms.limit_for(x)}
            for x in terms.assignment.items
            if phase != "upcoming"
        ]
        own = {"phase": phase, "due_at": terms.due_at, "closes_at": terms.closes_at, "items": items}
        listed.append(ListedAssignment.model_validate(vars(terms.assignment) | own))
    return listed


@router.get("/classes/{class_id}/grades", dependencies=[token_may("grades")])
def list_grades(site: Site, member: InClass) -> list[LearnerGrades]:
    """Staff get every learner. A learner gets only themselves."""
    with site.database() as session:
        assignments = members.published(session, member)
        seats = gradebook.learners(member.classroom.id, [])
        seats = seats if member.may("view") else seats.filter_by(user_id=member.user.id)
        lines = gradebook.lines(session, session.scalars(seats).all(), assignments)
    named = [{"assignment_id": each.id, "title": each.title} for each in assignments]
    return [
        LearnerGrades.model_validate(
            vars(line.seat)
            | {"grades": [x | cell._asdict() for x, cell in zip(named, line.cells, strict=True)]}
        )
        for line in lines
    ]


async def _entry(site: Site, member: Enrolled, assigned: ThisItem) -> tuple[Entry, Task]:
    return Entry(found(member.seat, "class"), assigned.item), assigned.offer_in(site.course).task


Answering = Annotated[tuple[Entry, Task], Depends(_entry)]


@router.post(f"{ITEM}/submissions", dependencies=[token_may("submit")])
async def submit_to_assignment(
    visit: AtADesk, site: Site, member: Enrolled, answering: Answering, body: SubmissionBody
) -> JobStatus:
    """409 once the assignment has closed for you, or when you have no attempt left."""
    entry, exercise = answering
    if not isinstance(exercise, Exercise):
        raise HTTPException(422, "This item is a knowledge check. Post to its answers.")
    answer = submissions.Answer(
        exercise.id, body.program(), body.labels, body.request_id, entry, visit.arrived_at
    )
    job = await run_in_threadpool(site.dispatcher.submit, member.user, exercise, answer)
    return await visit.status_of(job)


@router.get(f"{ITEM}/submissions", dependencies=[token_may("submit", "grades")])
def list_own_attempts(
    site: Site, member: Enrolled, assigned: ThisItem
) -> list[submissions.Attempt]:
    with site.database() as session:
        return submissions.attempts(session, member.user, assigned.item.key, assigned.item.id)


@router.post(f"{ITEM}/answers", dependencies=[token_may("submit")])
def answer_assigned_check(
    site: Site, member: Enrolled, answering: Answering, body: CheckBody
) -> CheckFeedback:
    """The same choice twice in a row is one attempt."""
    entry, check = answering
    if not isinstance(check, Check):
        raise HTTPException(422, "This item is an exercise. Post to its submissions.")
    body.require_options(len(check.options))
    with site.database.begin() as session:
        attempts.answer_check(session, entry, check, body.chosen, now())
        withheld = withheld_from(session, member.user, entry.item.key)
    return check_feedback(check, body.chosen, entry.item.key in withheld.feedback)
