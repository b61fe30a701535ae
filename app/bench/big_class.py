"""A class of any size, written straight into the database. Nothing in it was really graded."""

import random
from datetime import timedelta
from itertools import cycle
from typing import Any

from sqlalchemy import insert, update
from sqlalchemy.orm import Session

from app.classes import assignments, classrooms, regrades, scores
from app.classes.assignments import Part, Plan
from app.content.models import Course
from app.db.class_tables import Enrolment
from app.db.grade_tables import Attempt, Change, Observation, RegradeResult, ReviewRequest
from app.db.tables import Base, Submission, User, now
from app.grading.report import Report

ATTEMPTS = 5
_REPORT = Report(verdict="failed").model_dump_json()


def fill_class(
    session: Session, owner: User, course: Course, learners: int, assigned: int = 20
) -> tuple[dict[str, str], dict[str, str], User]:
    """For an empty database. Gives the pages for staff, those for a learner, and that learner."""

    def add(table: type[Base], rows: list[dict[str, Any]]) -> None:
        session.connection().execute(insert(table), rows)

    chance = random.Random(learners)
    member = classrooms.create(session, owner, classrooms.ClassSettings("Sample class", "UTC"))
    room = {"class_id": member.classroom.id}
    people = range(1_000, 1_000 + learners)  # each is the id of a user, and of their seat
    add(User, [{"id": n, "role": "learner", "name": f"Sample {n}"} for n in people])
    add(
        Enrolment,
        [
            room | {"id": n, "user_id": n, "name": f"Sample {n}", "section": "AB"[n % 2]}
            for n in people
        ],
    )
    add(Change, [room | {"enrolment_id": n, "text": "Enrolled them."} for n in people])
    for week, exercise in zip(range(assigned), cycle(course.exercises.values())):
        due_at = now() + timedelta(weeks=week - assigned + 1, days=1)
        part, opens_at = Part(exercise.id, exercise.title, 10.0), due_at - timedelta(weeks=1)
        plan = Plan(f"Homework {week + 1}", (part,), opens_at, due_at, due_at)
        assignment = assignments.create(session, member, plan)
        item = assignment.items[0]
        first = week * learners * ATTEMPTS + 1
        tries = list(enumerate((n for n in people for _ in range(ATTEMPTS)), first))
        both = {"item_id": item.id, "accepted_at": opens_at}
        language, source = next(iter(exercise.solutions.items()))
        code = both | {"exercise_id": exercise.id, "language": language, "source": source}
        code |= {"state": "done", "labels": [], "report_json": _REPORT, "uses_attempt": True}
        add(Submission, [code | {"id": str(key), "user_id": n} for key, n in tries])
        graded = both | {"state": "graded", "task_version": "", "marked_version": exercise.version}
        add(
            Attempt,
            [
                graded
                | {
                    "id": key,
                    "submission_id": str(key),
                    "enrolment_id": n,
                    "marks": chance.randrange(5) / 4,
                }
                for key, n in tries
            ],
        )
        add(
            Observation,
            [
                {"attempt_id": key, "kind": "known", "detail": f"Mistake {key % 7}"}
                for key, _ in tries
            ],
        )
        scores.refresh(session, assignment)
    add(ReviewRequest, [{"attempt_id": key, "message": "Why?"} for key, _ in tries[::ATTEMPTS]])
    regrade = regrades.start(session, member, item, exercise)
    session.execute(update(RegradeResult).values(state="done", marks=1.0, report_json=_REPORT))
    home, work = f"/classes/{room['class_id']}", f"assignments/{assignment.id}"
    own = {
        "a learner's assignment": f"{home}/{work}/learners/{people[0]}",
        "an attempt": f"{home}/attempts/{first + 1}",
    }
    staff = {
        "assignments": home,
        **{
            name: f"{home}/{name}"
            for name in ("gradebook", "insight", "people", "reviews", "history")
        },
        "gradebook, only missing work": f"{home}/gradebook?status=missing",
        "one assignment": f"{home}/{work}",
        "regrade preview": f"{home}/regrades/{regrade.id}",
        "CSV export": f"{home}/grades.csv",
        ".xlsx export": f"{home}/grades.xlsx",
        "zip of code": f"{home}/{work}/code.zip",
        "grades by API": f"/api{home}/grades",
    }
    learner = {"what is due": "/classes", "an item": f"{home}/items/{item.id}"}
    return staff, own | learner, session.get_one(User, people[0])
