"""A class with an instructor and two learners, set up through the services."""

from dataclasses import replace
from datetime import timedelta

from app.accounts import sign_ins
from app.classes import adjustments, assignments, attempts, classrooms, roster
from app.classes.assignments import Part, Plan
from app.classes.attempts import Entry
from app.db.grade_tables import Score
from app.db.tables import User, now
from app.grading.program import Program
from app.grading.report import Report
from app.jobs import submissions
from app.web.middleware import COOKIE

EXERCISE = "de202-orders-by-region"
CHECK = "narrow-and-wide/count-the-stages"
DAY = timedelta(days=1)


class Term:
    def __init__(self, database, course):
        self.database, self.course = database, course
        self.users, self.seats, self.cookies = {}, {}, {}
        with database.begin() as session:
            teacher = self._account(session, "instructor", "instructor")
            settings = classrooms.ClassSettings("Sample class", "America/New_York")
            self.member = classrooms.create(session, teacher, settings)
        self.home = f"/classes/{self.member.classroom.id}"
        for name in ("learner", "classmate"):
            self.add(name)

    def add(self, name, role="learner", site_role="learner"):
        """With no `role`, an account outside the class."""
        with self.database.begin() as session:
            user = self._account(session, name, site_role)
            if role:
                person = roster.Person(name, user.email)
                self.seats[name] = roster.enrol(session, self.member.classroom, person, role, user)

    def _account(self, session, name, role):
        user = self.users[name] = User(role=role, name=name, email=f"{name}@sample.invalid")
        self.cookies[name] = sign_ins.sign_in(session, user, sign_ins.Browser(""))
        return user

    def client(self, site, name):
        return site.client(cookies={COOKIE: self.cookies[name]})

    def assign(self, *keys, **rules):
        """By default it is open now, and each item is worth 10 points."""
        parts = tuple(Part(key, key, 10.0) for key in keys or [EXERCISE])
        due_at = rules.get("due_at", now() + DAY)
        dates = {"opens_at": now() - 30 * DAY, "due_at": due_at, "closes_at": due_at}
        with self.database.begin() as session:
            return assignments.create(
                session, self.member, Plan("Homework", parts, **dates | rules)
            )

    def change(self, assignment, **rules):
        with self.database.begin() as session:
            current = session.get_one(type(assignment), assignment.id)
            plan = replace(Plan.of(current), **rules)
            assignments.change(session, self.member, current.id, plan, current.revision)

    def close(self, assignment):
        self.change(assignment, due_at=now(), closes_at=now())

    def adjust(self, assignment, name, revision=0, **values):
        with self.database.begin() as session:
            adjustments.adjust(session, self.member, assignment, self.seats[name], values, revision)

    def accept(self, assignment, name="learner", source="", at=None):
        item = assignment.items[0]
        entry = Entry(self.seats[name], item)
        answer = submissions.Answer(item.key, Program(source), [], None, entry, at or now())
        with self.database.begin() as session:
            exercise = self.course.exercises[item.key]
            return submissions.accept(session, self.users[name], answer, exercise)[0]

    def settle(self, row, score=0.0, verdict="failed"):
        """For tests of what happens after grading, whatever the grader said."""
        report, exercise = (
            Report(verdict=verdict, score=score),
            self.course.exercises[row.exercise_id],
        )
        with self.database.begin() as session:
            submissions.store_grade(session, row.id, report, exercise.version)
            attempts.record_grade(session, row.id, report, exercise)

    def score(self, assignment, name="learner"):
        with self.database() as session:
            return session.get(Score, (assignment.id, self.seats[name].id))

    def item_api(self, assignment, position=0):
        return f"/api{self.home}/items/{assignment.items[position].id}"

    def work(self, assignment, name="learner"):
        return f"{self.home}/assignments/{assignment.id}/learners/{self.seats[name].id}"
