"""Our scores in each platform's own export. Every person here is made up."""

from decimal import Decimal

import pytest

from app.lms.files.grade_file import Scored, Work, fill_in, propose_targets
from app.lms.files.roster import Person, read_roster
from app.lms.files.sheets import UnusableFile
from app.lms.files.table import read_table
from tests.lms.test_roster_files import workbook

JOINS = Work(1, "Joins", Decimal(10))
ANA = Person("Ana Müller", "ana@example.edu", "0071", "amu")
BO = Person("Bo Doe", "bo@example.edu", "0072", "bdo")
SCORES = [Scored(ANA, {1: Decimal("7.5")}), Scored(BO, {})]

# {} is Ana's cell. Bo has no score here, and keeps the grade that he has there.
EXPORTS = {
    "Canvas": (
        'Student;ID;SIS User ID;SIS Login ID;Section;Notes;Joins (51);Current Score\r\n    Points Possible;;;;;;20,00;(read only)\r\n'
        'Müller, Ana;9;0071;amu;A;"two\nlines";{};0,00\r\n"Doe, Bo";8;;bdo;A;;4,00;20,00',
        "utf-8-sig", "", "15",
    ),
    "Moodle": (
        'Vorname;Nachname;E-Mail-Adresse;"Aufgabe: Joins (Punkte)";"Aufgabe: Joins (Prozentsatz)";"Kurs gesamt (Punkte)"\n'
        "Ana;Müller;ana@example.edu;{};-;-\n\nBo;Doe;bo@example.edu;4,00;40,00 %;4,00\n",
        "cp1252", "-", "7,5",
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 10 Score] |4"\t"Joins [Total Pts: 1,000 Score] |5"\r\n'
        '"Müller"\t"Ana"\t"amu"\t""\t"{}"\r\n"Doe"\t"Bo"\t"bdo"\t"4.00"\t"4.00"\r\n',
        "utf-16", "Needs Grading", "750",
    ),
    "Brightspace": (
        "OrgDefinedId,Joins Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n#0071,{},#\r\n#0072,4,#\r\n",
        "utf-8", "", "7.5",
    ),
}  # fmt: skip


def fill(data, scores=SCORES, targets=None, works=(JOINS,), **options):
    table = read_table(data.encode() if isinstance(data, str) else data)
    return fill_in(
        read_roster(table), works, scores, targets or propose_targets(table, works), **options
    )


@pytest.mark.parametrize("platform", EXPORTS)
def test_only_our_cell_changes_and_a_second_pass_changes_nothing(platform):
    text, encoding, before, after = EXPORTS[platform]
    filled = fill(text.format(before).encode(encoding))
    assert filled.data == text.format(after).encode(encoding)
    assert (filled.platform, filled.written, filled.differences) == (platform, 1, [])
    again = fill(filled.data)
    assert (again.data, again.written) == (filled.data, 0)


@pytest.mark.parametrize(
    ("theirs", "ours", "replace", "result"),
    [
        ("3,00", Decimal(5), True, "10"),
        ("3,00", Decimal(5), False, "3,00"),
        ("EX", Decimal(5), True, "EX"),
        ("N/A", Decimal(5), True, "N/A"),
        ("3,00", "excused", True, "EX"),
    ],
)
def test_a_grade_that_differs_is_listed(theirs, ours, replace, result):
    text = EXPORTS["Canvas"][0]
    filled = fill(text.format(theirs), [Scored(ANA, {1: ours})], replace=replace)
    assert filled.data.decode() == text.format(result)
    assert [(x.theirs, x.replaced) for x in filled.differences] == [(theirs, result != theirs)]


def test_nobody_is_matched_by_name_and_both_sides_are_listed():
    namesake = Person("Ana Müller", "other@example.edu")
    filled = fill(EXPORTS["Canvas"][0].format(""), [Scored(namesake, {1: Decimal(9)}), SCORES[1]])
    assert filled.written == 0
    assert filled.only_here == [namesake]
    assert [x.student_id for x in filled.only_in_file] == ["0071"]


def test_a_new_column_goes_where_the_importer_wants_it():
    works = [Work(1, "=Final Score", Decimal(10))]
    canvas = fill(
        EXPORTS["Canvas"][0].format("1,00"), targets={1: "new"}, works=works
    ).data.decode()
    assert (
        ";Joins (51);'=Final-Score;Current Score\r\n    Points Possible;;;;;;20,00;10;(read"
        in canvas
    )
    assert ";1,00;7,5;0,00" in canvas
    brightspace = fill("OrgDefinedId,End-of-Line Indicator\n#0071,#\n", targets={1: "new"})
    assert (
        brightspace.data == b"OrgDefinedId,Joins Points Grade,End-of-Line Indicator\n#0071,7.5,#\n"
    )
    with pytest.raises(UnusableFile, match="Create the column there"):
        fill(EXPORTS["Blackboard"][0], targets={1: "new"})


def test_a_column_that_identifies_people_is_never_written():
    with pytest.raises(UnusableFile, match="does not take grades"):
        fill(EXPORTS["Canvas"][0], targets={1: 2})


def test_a_workbook_comes_back_as_the_csv_that_importers_take():
    filled = fill(
        workbook(Grades=[["ID number", "Quiz: Joins (Real)", "Note"], [71, "-", "@home"]])
    )
    assert (
        filled.data.decode("utf-8-sig")
        == "ID number,Quiz: Joins (Real),Note\r\n0071,7.5,'@home\r\n"
    )
