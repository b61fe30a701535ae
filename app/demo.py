"""A class to look around in. Its learners are invented, and their code is really graded."""

import random
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import select

from app.classes import adjustments, assignments, attempts, catalogue, classrooms, reviews, roster
from app.classes.assignments import Part, Plan
from app.classes.attempts import Entry
from app.classes.catalogue import Offer
from app.classes.members import Member
from app.content.models import Check, Course, Exercise, Kind
from app.db.class_tables import Assignment, Classroom, Enrolment
from app.db.database import Database
from app.db.grade_tables import Attempt
from app.db.tables import User, now
from app.grading.grader import Grader
from app.grading.program import Program
from app.grading.report import Step
from app.jobs import submissions
from app.jobs.marking import grade_submission

_DUE_IN_DAYS = (-14, -5, 3)
_OTHER: dict[Kind, Kind] = {"narrow": "wide", "wide": "narrow"}


def fill_sample_class(
    database: Database, course: Course, grader: Grader, learners: int, say: Callable[[str], None]
) -> Classroom:
    """It takes the place of any earlier sample class."""
    with database.begin() as session:
        for earlier in session.scalars(select(Classroom).filter_by(sample=True)).all():
            classrooms.remove(session, earlier)
        users = [_invented(f"Sample learner {n:02}") for n in range(1, learners + 1)]
        session.add_all([teacher := _invented("Sample instructor"), *users])
        session.flush()
        member = classrooms.create(
            session, teacher, classrooms.ClassSettings("Sample class", "UTC")
        )
        member.classroom.sample, member.classroom.join_code = True, None
        seats = [
            roster.enrol(
                session,
                member.classroom,
                roster.Person(user.name, user.email, f"{n:05}", f"Section {'AB'[n % 2]}"),
                user=user,
            )
            for n, user in enumerate(users, 1)
        ]
        planned = [assignments.create(session, member, plan) for plan in _plans(course)]
    term = _Term(database, course, grader)
    for week, assignment in enumerate(planned, 1):
        say(f"Grading the answers to {assignment.title}")
        for number, (user, seat) in enumerate(zip(users, seats, strict=True)):
            term.work_on(assignment, user, seat, habit=(number + week) % 6)
    if planned:
        _add_decisions(database, member, planned, seats)
    return member.classroom


def _invented(name: str) -> User:
    email = f"{name.lower().replace(' ', '-')}@{classrooms.SAMPLE_DOMAIN}"
    return User(role="learner", name=name, email=email)


def _plans(course: Course) -> Iterator[Plan]:
    offers = list(catalogue.offers(course).values())
    firsts: dict[str, Offer] = {}  # one from each lesson, so that no check is set twice
    for each in offers:
        if isinstance(each.task, Exercise) and not each.task.private:
            firsts.setdefault(each.lesson.id if each.lesson else each.key, each)
    midnight = now().replace(hour=23, minute=59, second=0, microsecond=0)
    for number, (days, offer) in enumerate(zip(_DUE_IN_DAYS, firsts.values(), strict=False), 1):
        checks = [x for x in offers if isinstance(x.task, Check) and x.lesson is offer.lesson][:2]
        due_at = midnight + timedelta(days=days)
        yield Plan(
            f"Homework {number}",
            (_part(offer, 10), *(_part(each, 1) for each in checks)),
            opens_at=due_at - timedelta(days=7),
            due_at=due_at,
            closes_at=due_at + timedelta(days=3),
            late_percent=10.0,
            attempt_limit=5,
        )


def _part(offer: Offer, points: float) -> Part:
    return Part(offer.key, offer.title, float(points))


@dataclass
class _Term:
    database: Database
    course: Course
    grader: Grader
    chance: random.Random = field(default_factory=lambda: random.Random(1))
    steps: dict[Program, tuple[Step, ...]] = field(default_factory=dict)

    def work_on(self, assignment: Assignment, user: User, seat: Enrolment, habit: int) -> None:
        """Habit 0 is right at once, 3 never gets there, 4 is late, and 5 may hand in nothing."""
        if habit == 5 and self.chance.random() < 0.6:
            return
        moment = assignment.opens_at + timedelta(hours=self.chance.uniform(2, 60))
        if habit == 4 and assignment.closes_at < now():
            moment = assignment.due_at + timedelta(hours=self.chance.uniform(1, 40))
        for item in assignment.items:
            task = catalogue.offers(self.course)[item.key].task
            if isinstance(task, Check):
                with self.database.begin() as session:
                    attempts.answer_check(
                        session, Entry(seat, item), task, self._pick(task), moment
                    )
                continue
            for program in self._programs(task, habit):
                moment += timedelta(minutes=self.chance.uniform(4, 40))
                self._submit(user, Entry(seat, item), task, program, moment, careful=habit == 0)

    def _pick(self, check: Check) -> set[int]:
        if self.chance.random() < 0.35:
            return {self.chance.randrange(len(check.options))}
        return {index for index, option in enumerate(check.options) if option.correct}

    def _programs(self, exercise: Exercise, habit: int) -> list[Program]:
        language, solution = next(iter(exercise.solutions.items()))
        wrong = [Program(each.source, each.language) for each in exercise.wrong_answers]
        wrong.append(Program(exercise.starters[language], language))
        tries = self.chance.choices(wrong, k=habit % 4)
        return tries if habit == 3 else [*tries, Program(solution, language)]

    def _submit(
        self,
        user: User,
        entry: Entry,
        exercise: Exercise,
        program: Program,
        at: datetime,
        careful: bool,
    ) -> None:
        if program not in self.steps:
            self.steps[program] = self.grader.run(program, exercise).steps
        kinds = (step.kind or "narrow" for step in self.steps[program])
        labels = [x if careful or self.chance.random() < 0.85 else _OTHER[x] for x in kinds]
        answer = submissions.Answer(exercise.id, program, labels, entry=entry, accepted_at=at)
        with self.database.begin() as session:
            row, _ = submissions.accept(session, user, answer, exercise)
        grade_submission(self.database, self.grader, self.course, row, threading.Event())


def _add_decisions(
    database: Database, member: Member, planned: list[Assignment], seats: list[Enrolment]
) -> None:
    first, last = planned[0], planned[-1]
    extension = {"due_at": last.due_at + timedelta(days=2)}
    with database.begin() as session:
        adjustments.adjust(session, member, last, seats[0], extension, 0)
        adjustments.adjust(
            session, member, first, seats[1], {"override": 9.0}, 0, "A sample reason."
        )
        adjustments.comment(session, member, first.id, seats[1].id, "This is a sample comment.")
        adjustments.adjust(session, member, first, seats[-1], {"excused": True}, 0)
        missed = select(Attempt).filter_by(item_id=last.items[0].id).where(Attempt.marks < 0.7)
        if attempt := session.scalar(missed.order_by(Attempt.marks.desc())):
            reviews.ask(session, attempt, "A sample request: why did this fail?")
