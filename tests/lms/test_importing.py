"""Rosters going into a class."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select
from typer.testing import CliRunner

from app.classes import classrooms, joining
from app.cli.main import cli
from app.db.class_tables import Enrolment
from app.db.tables import User
from app.lms.grades_out import scores_of
from app.lms.importing import import_roster, plan_import
from tests.db.fixtures import only_sqlite
from tests.lms.test_roster_files import read

HEADER = "Name,Email,Student ID,Section\n"


@pytest.fixture
def member(database):
    with database.begin() as session:
        session.add(user := User(role="owner", name="Tess", email="tess@example.edu"))
        session.flush()
        return classrooms.create(session, user, classrooms.ClassSettings("Sample", "UTC"))


def seats(session):
    columns = (Enrolment.id, Enrolment.name, Enrolment.email, Enrolment.student_id)
    return [tuple(row) for row in session.execute(select(*columns).order_by(Enrolment.id))]


def test_an_import_adds_and_corrects_but_removes_and_blanks_nothing(database, member):
    first = "Al,al@example.edu,007,A\nBo,bo@example.edu,,A\nCy,,3,A\nDi,,4,A\nEd,,5,A\n"
    second = "Al Roe,al@example.edu,7,B\nBo,bo@example.edu,3,\nDi,,4,\nEd,,5,\nTess,tess@example.edu,,\nFi,,,\n"
    with database.begin() as session:
        import_roster(session, member, read(HEADER + first))
        session.get(Enrolment, 6).active = False
        before = seats(session)
        preview = plan_import(session, member.classroom.id, read(HEADER + second))
        assert seats(session) == before
        assert [x.changes for x in preview.changed] == [
            ["name from Al to Al Roe", "section from A to B"]
        ]
        assert [x.reason for x in preview.skipped] == [
            "matches both Bo and Cy",
            "dropped from this class, and stays so",
            "on the staff of this class",
        ]
        assert [x.name for x in preview.absent] == ["Bo", "Cy"]
        assert import_roster(session, member, read(HEADER + second)) == preview
        assert seats(session) == [
            before[0],
            (2, "Al Roe", "al@example.edu", "007"),
            *before[2:],
            (7, "Fi", None, None),
        ]


def test_a_list_whose_zeros_a_spreadsheet_ate_adds_nobody_again(database, member):
    with database.begin() as session:
        import_roster(session, member, read(HEADER + "Al,,007,A\nBo,,008,A\n"))
        plan = import_roster(session, member, read(HEADER + "Al,,7,A\nCy,,8,A\n"))
    assert ([x.name for x in plan.added], plan.changed, plan.unchanged) == (["Cy"], [], 1)


@pytest.mark.parametrize("confirm", [True, False])
def test_no_file_is_matched_to_what_someone_typed_with_the_join_code(database, member, confirm):
    listed, class_id = read(HEADER + "Al,al@example.edu,007,A\n"), member.classroom.id
    with database.begin() as session:
        session.add(user := User(role="learner", name="Mal", email="al@example.edu"))
        session.flush()
        assert joining.join(session, member.classroom, user)
        user.email = "mal@example.edu"  # which must not lift the doubt
        for roster in (listed, read(HEADER + "Mal,,,A\n")):
            plan = import_roster(session, member, roster)
            assert (plan.added, plan.changed) == ([], [])
            assert "Mal, who joined by code" in plan.skipped[0].reason
        assert scores_of(session, class_id) == []

        joining.decide(session, member, [f"2:{user.id}"], confirm=confirm)
        import_roster(session, member, listed)
        assert [x.person.student_id for x in scores_of(session, class_id)] == ["007"]
        holder = session.scalar(select(Enrolment.user_id).filter_by(student_id="007"))
        assert holder == (user.id if confirm else None)


ROW = st.tuples(
    st.sampled_from(["Al", "Bo", "Cy"]),
    st.sampled_from(["", "a@example.edu", "b@example.edu", "c@example.edu"]),
    st.sampled_from(["", "1", "2", "3"]),
    st.sampled_from(["", "A", "B"]),
).map(",".join)


def test_importing_any_file_twice_changes_nothing(database, member):
    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.lists(ROW, min_size=1, max_size=5), min_size=1, max_size=3))
    def holds(files):
        with database() as session:  # never committed
            for rows in files:
                roster = read(HEADER + "\n".join(rows))
                import_roster(session, member, roster)
                again = plan_import(session, member.classroom.id, roster)
                assert (again.added, again.changed) == ([], [])

    holds()


@only_sqlite
def test_the_command_imports_into_a_class(database, member, tmp_path):
    (file := tmp_path / "list.csv").write_text(HEADER + "Al,al@example.edu,007,A\n")
    command = ["roster", "import", str(file), "--data-dir", str(tmp_path / "data"), "--json"]

    def added(*options):
        return json.loads(CliRunner().invoke(cli, [*command, *options]).stdout)["added"]

    assert added("--class", "1", "--dry-run") == added("--class", "1") == ["Al"]
    assert added("--class", "1") == []
    assert "no such class" in CliRunner().invoke(cli, [*command, "--class", "9"]).stderr
    assert CliRunner().invoke(cli, command).exit_code == 2
