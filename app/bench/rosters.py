"""Importing a Canvas export into a class, and filling its scores in, for made-up learners."""

import tempfile
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import insert, select

from app.bench.figures import Fact, timed
from app.classes import assignments, classrooms
from app.classes.members import Member
from app.classes.roster import is_learner
from app.db.class_tables import Enrolment
from app.db.database import Database, open_database
from app.db.grade_tables import Score
from app.db.tables import User, now
from app.limits import PlatformFault
from app.lms import grades_out
from app.lms.files.grade_file import fill_in, propose_targets
from app.lms.files.roster import read_roster
from app.lms.files.table import read_table
from app.lms.importing import import_roster

_SIZES = (300, 3000)
_TITLES = [f"Sample assignment {number}" for number in range(20)]
_ROUNDS = 3


def roster_facts() -> Iterator[Fact]:
    for size in _SIZES:
        rounds = [dict(_round(size)) for _ in range(_ROUNDS)]
        for name in rounds[0]:
            yield f"{name}, {size:,} learners, ms", min(each[name] for each in rounds)


def _round(size: int) -> Iterator[Fact]:
    export = _export(size)
    with tempfile.TemporaryDirectory() as folder, open_database(Path(folder)) as database:
        with database.begin() as session:
            session.add(user := User(role="owner"))
            session.flush()
            member = classrooms.create(session, user, classrooms.ClassSettings("Sample", "UTC"))
        yield "Importing a roster", timed(partial(_import, database, member, export))
        yield "Importing it again", timed(partial(_import, database, member, export))
        _add_scores(database, member)
        yield "Filling in a gradebook export", timed(partial(_fill, database, member, export, size))


def _export(size: int) -> bytes:
    titles = ",".join(f"{title} ({number})" for number, title in enumerate(_TITLES))
    lines = [f"Student,ID,SIS User ID,SIS Login ID,Section,{titles}"]
    lines.append("    Points Possible,,,," + ",10.00" * len(_TITLES))
    lines += (f'"Sample, Zoë",{n},{n:07},login{n},A' + "," * len(_TITLES) for n in range(size))
    return "\n".join(lines).encode()


def _import(database: Database, member: Member, export: bytes) -> None:
    roster = read_roster(read_table(export))
    with database.begin() as session:
        import_roster(session, member, roster)


def _add_scores(database: Database, member: Member) -> None:
    moment, parts = now(), (assignments.Part("sample", "Sample", 10),)
    dates = (moment, moment + timedelta(days=1), moment + timedelta(days=2))
    flags = dict.fromkeys(("late", "excused", "overridden"), False)
    score = {"points": 7.5, "possible": 10, "due_at": dates[1], "changed_at": moment, **flags}
    with database.begin() as session:
        seat_ids = session.scalars(select(Enrolment.id).where(is_learner())).all()
        for title in _TITLES:
            made = assignments.create(session, member, assignments.Plan(title, parts, *dates))
            rows = [{"assignment_id": made.id, "enrolment_id": x, **score} for x in seat_ids]
            session.execute(insert(Score), rows)


def _fill(database: Database, member: Member, export: bytes, size: int) -> None:
    table = read_table(export)
    with database() as session:
        works = grades_out.works_of(session, member)
        scores = grades_out.scores_of(session, member.classroom.id)
    filled = fill_in(read_roster(table), works, scores, propose_targets(table, works))
    if filled.written != size * len(_TITLES):
        raise PlatformFault(f"Only {filled.written} scores were filled in.")
