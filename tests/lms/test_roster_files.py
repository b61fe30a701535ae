"""Rosters as platforms and spreadsheets save them. Every person here is made up."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from app.cli.main import cli
from app.lms.files import sheets
from app.lms.files.roster import read_roster
from app.lms.files.sheets import UnusableFile
from app.lms.files.table import read_table

ANA = ("Ana Müller", "ana@example.edu", "0071")
ANA_WITHOUT_EMAIL = ("Ana Müller", None, "0071")
ANA_WITHOUT_ID = ("Ana Müller", "ana@example.edu", None)
HEX = "ab12" * 10

FILES = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (51)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        f'"Müller, Ana",9,0071,amu,A,EX\n"Student, Test",10,,{HEX},A,\n',
        ANA_WITHOUT_EMAIL,
    ),
    "Canvas, split names, German": (
        "LastName;FirstName;ID;SIS User ID;SIS Login ID;Integration ID;Section;Joins (51)\n    Points Possible;;;;;;;10,00\n"
        f"Müller;Ana;9;0071;Ana@Example.edu;;A;9,50\nTestteilnehmer;;10;;{HEX};;A;\n",
        ANA,
    ),
    "Canvas, a test student with an id and an address": (
        'Student,ID,SIS User ID,SIS Login ID,Email\n"Müller, Ana",9,0071,amu,ana@example.edu\n"Student, Test",10,T1,ts,test@example.edu\n',
        ANA,
    ),
    "Canvas, a test student known by its role": (
        "Name,ID,Role\nAna Müller,0071,StudentEnrollment\nTestowy Uczen,9,StudentViewEnrollment\n",
        ANA_WITHOUT_EMAIL,
    ),
    "Canvas without SIS ids": (
        'Student,ID,SIS Login ID,Section\n    Points Possible,,,\n"Müller, Ana",9,ana@example.edu,A\n',
        ANA_WITHOUT_ID,
    ),
    "Canvas's analytics": (
        "Student Name,Student ID,Student SIS ID,Email\nAna Müller,9,0071,ana@example.edu\n",
        ANA,
    ),
    "Canvas's groups": (
        'name,canvas_user_id,user_id,login_id,group_name\n"Müller, Ana",9,0071,amu,A\n',
        ANA_WITHOUT_EMAIL,
    ),
    "Moodle's upload of users, with colons": (
        "firstname:lastname:email:idnumber:role1\nAna:Müller:ana@example.edu:0071:student\nPat:Roe:p@example.edu::editingteacher\n",
        ANA,
    ),
    "Moodle": (
        '"First name",Surname,"ID number",Institution,"Email address","Quiz: Email (Real)"\nAna,Müller,0071,,ana@example.edu,-\n',
        ANA,
    ),
    "Moodle, German": (
        "Vorname;Nachname;ID-Nummer;Matrikelnummer;Abteilung;E-Mail-Adresse\nAna;Müller;x9;0071;;ana@example.edu\n",
        ANA,
    ),
    "Moodle, French": (
        'Prénom,"Nom de famille","Numéro d\u2019identification","Adresse de courriel"\nAna,Müller,0071,ana@example.edu\n',
        ANA,
    ),
    "Moodle, Spanish": (
        "Nombre,Apellido(s),Número de ID,Dirección de correo\nAna,Müller,0071,ana@example.edu\n",
        ANA,
    ),
    "Moodle's grading worksheet": (
        'Identifier,"Full name","Email address",Status\n"Participant 4","Ana Müller",ana@example.edu,\n',
        ANA_WITHOUT_ID,
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Joins [Total Pts: 5 Score] |41"\n'
        '"Müller"\t"Ana"\t"amu"\t"0071"\t""\n"Roe_PreviewUser"\t"Pat"\t"proe_previewuser"\t""\t""\n',
        ANA_WITHOUT_EMAIL,
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n#0071,#amu,Müller,Ana,ana@example.edu,#\n#,#d.1,ZZStudent,ZZDemo,,#\n",
        ANA,
    ),
    "Brightspace without names": (
        "OrgDefinedId,Username,End-of-Line Indicator\n#0071,#amu,#\n",
        ("amu", None, "0071"),
    ),
    "Gradescope": (
        "Name,SID,Email,Role\nPat Roe,,p@example.edu,Instructor\nAna Müller,0071,ana@example.edu,Student\nLee Doe,5,l@example.edu,Student Assistant\n",
        ANA,
    ),
    "Google Classroom, French": (
        "Nom,Prénom,Adresse e-mail,Joins\nDate,,,14 sept. 2026\nPoints,,,10\nMoyenne de la classe,,,8\nMüller,Ana,ana@example.edu,8\n",
        ANA_WITHOUT_ID,
    ),
    "a German list": (
        "Teilnehmerliste, WS 26/27\nName:;Datenbanken\n\nNr.;Name;Vorname;Matr.-Nr.;Mail;Rolle\n1;Müller;Ana;0071;ana@example.edu;Teilnehmer/in\n2;Roe;Pat;;p@example.edu;Trainer/in\nSumme;;;1;;\n",
        ANA,
    ),
    "a French list": (
        "N° étudiant;Nom Prénom;Courriel\n0071;MÜLLER Ana;ana@example.edu\n",
        ("Ana MÜLLER", "ana@example.edu", "0071"),
    ),
    "roles under another heading": (
        "Identifiant;Nom;Prénom;Statut;Type\n0071;Müller;Ana;Étudiante;Externe\n9;Roe;Pat;Enseignant;Interne\n",
        ANA_WITHOUT_EMAIL,
    ),
    "two family names": (
        "Nombre,Primer apellido,Segundo apellido\nAna,Ruiz,Sanz\n",
        ("Ana Ruiz Sanz", None, None),
    ),
    "someone else's address": (
        "Student's Name,Parent Email,Student E-mail,Student #\nAna Müller,p@example.edu,ana@example.edu,0071\n",
        ANA,
    ),
    "a full name beside a given name": (
        "Name,First name\nAna Müller,Ana\n",
        ("Ana Müller", None, None),
    ),
    "a header of two rows": (
        "Name,,Email,Student ID\nFirst,Last,,\nAna,Müller,ana@example.edu,0071\n",
        ANA,
    ),
    "spaces, wrappers and a footer": (
        'sep=,\nID, NAME (last first), EMAIL\n="0071", "Müller, Ana" , mailto:ANA@example.edu\u200b\nID, NAME (last first), EMAIL\n,Total: 1,\nPrinted on Monday\n',
        ANA,
    ),
    "headings without spaces": (
        "StudentName,StudentEmail,StudentID\nAna Müller,ana@example.edu,0071\n",
        ANA,
    ),
    "headings in two languages": (
        "Nom / Last name,Prénom / First name,Courriel / Email,Matricule / Student ID\nMüller,Ana,ana@example.edu,0071\n",
        ANA,
    ),
    "both names under one German heading": (
        "Vor- und Nachname;Studenten-Nr.\nAna Müller;0071\n",
        ANA_WITHOUT_EMAIL,
    ),
    "a phone number beside the id": (
        "Legal Name,Student Phone Number,ID\nAna Müller,555 0100,0071\n",
        ANA_WITHOUT_EMAIL,
    ),
    "subheadings and a closing line": (
        "Name,ID,Type\nSection A,,\nAna Müller,0071,StudentEnrollment\nPat Roe,9,TaEnrollment\nEnd of report,,\n",
        ANA_WITHOUT_EMAIL,
    ),
    "staff under a heading of their own": (
        "Name,Email\nTeaching staff:,\nPat Roe,p@example.edu\n\nStudents (1),\nAna Müller,ana@example.edu\n",
        ANA_WITHOUT_ID,
    ),
    "ids under a heading that could mean names": (
        "Étudiant;Nom de famille;Prénom\n0071;Müller;Ana\n",
        ANA_WITHOUT_EMAIL,
    ),
    "a married name beside the usual one": (
        "Nom;Nom d'usage;Prénom\nMüller;;Ana\n",
        ("Ana Müller", None, None),
    ),
    "one column with commas in it": ("Name\nMüller, Ana\n", ("Ana Müller", None, None)),
    "no header": ("Ana Müller,ana@example.edu\n", ANA_WITHOUT_ID),
    "copied from a mail program": ("Ana Müller <ana@example.edu>\n", ANA_WITHOUT_ID),
}


def read(data, **chosen):
    return read_roster(read_table(data.encode() if isinstance(data, str) else data), chosen)


def people(roster):
    return [(x.person.label, x.person.email, x.person.student_id) for x in roster.learners]


def workbook(**sheet_rows):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheet_rows.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for (cell,) in sheet.iter_rows(max_col=1):
            cell.number_format = "0000"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_file_gives_its_learner_however_it_was_saved(kind):
    text, expected = FILES[kind]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        for ending in ("\n", "\r\n", "\r"):
            roster = read(text.replace("\n", ending).encode(encoding, "ignore"))
            assert (people(roster), roster.doubts, roster.warnings) == ([expected], [], [])


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Roe, Jr., Pat", "Pat Roe, Jr."),
        ("Roe, Pat, III", "Pat Roe, III"),
        ("Pat Roe, Jr.", "Pat Roe, Jr."),
        ("van der Roe,Pat Lee", "Pat Lee van der Roe"),
        ("Na", "Na"),
        ("Max", "Max"),
        ("Jose\u0301\u00a0 Null", "José Null"),
    ],
)
def test_a_name_in_one_cell(cell, name):
    assert people(read(f'Name,Student ID\n"{cell}",7\n')) == [(name, None, "7")]


def test_real_names_are_not_taken_for_garbled_ones():
    names = ["Šárka Žáková", "Søren Kjær", "JOÃO L'HAŸ", "Sean O\u2019Neil", "Þóra Guðrún"]
    assert read("\n".join(["Name", *names]).encode("cp1252")).warnings == []


def test_repeats_merge_by_email_or_id_and_never_by_name():
    roster = read(
        "Name,Email,ID\nAl Roe,,1\nAl Roe,a@example.edu,\nAl Roe,A@example.edu,1\nAl Roe,,\nAl Roe,,2\n"
    )
    assert people(roster) == [
        ("Al Roe", "a@example.edu", "1"),
        ("Al Roe", None, None),
        ("Al Roe", None, "2"),
    ]
    assert [x.reason for x in roster.skipped] == ["a repeat of line 2"] * 2
    assert not roster.warnings


@pytest.mark.parametrize(
    ("row", "warning", "count"),
    [
        ("Bo Doe,a@example.edu,2", "Lines 2 and 3 have the same email", 1),
        ("Bo Doe,bo at example,2", "“bo at example” is not one email address", 2),
        ("Bo Doe,,1.23E+11", "rounded the id", 2),
        ("Pawe³ Doe,,2", "as CSV UTF-8", 2),
        ("Doe, Bo,b@example.edu,2", "needs double quotes", 1),
        ("Bo <b@example.edu>; Cy <c@example.edu>,,", "each on a line of their own", 1),
        ("B" * 300 + ",,2", "over 200 characters", 1),
    ],
)
def test_a_doubtful_row_is_named_and_the_rest_is_read(row, warning, count):
    roster = read(f"Name,Email,ID\nAl Roe,a@example.edu,1\n{row}\n")
    assert warning in " ".join(roster.warnings)
    assert len(roster.learners) == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Email,E-mail\nAl,a@example.edu,b@example.edu\n", "could each be the email"),
        ("Fruit,Colour\nPear,green\n", "The header reads “Fruit”, “Colour”"),
        ("Al,Roe,a@example.edu\n", "no header row"),
        ("Who,ID\nAl Roe,1\nBo Doe,2\n", "which columns hold the names"),
        ("First name,Kin,Email\nAl,Roe,a@example.edu\n", "none of family names"),
        ("Name,Email\n", "lists no learners"),
    ],
)
def test_an_ambiguous_file_lists_nobody_and_names_the_cause(text, cause):
    roster = read(text)
    assert cause in " ".join(roster.doubts)
    assert not roster.learners


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Roe", "mac_roman"),
        ("Ana Müller", "mac_roman"),
        ("Ana Muñoz", "mac_roman"),
        ("José Roe", "cp850"),
        ("Jiří Dvořák", "cp1250"),
        ("Дарья Ли", "cp1251"),
        ("山田 太郎", "shift_jis"),
    ],
)
def test_a_name_in_another_code_page_is_not_misread_silently(name, encoding):
    try:
        said = read(f"Name,ID\n{name},1\n".encode(encoding)).warnings
    except UnusableFile as error:
        said = [str(error)]
    assert "as CSV UTF-8" in " ".join(said)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Petr Němec", "cp1250"), ("Pia Köhler", "mac_roman"), ("Hélène Faure", "cp1252")],
)
def test_letters_that_depend_on_the_code_page_are_put_to_the_instructor(name, encoding):
    text = f"Name,ID\n{name},1\nAl Roe,2\n"
    roster = read(text.encode(encoding))
    (note,) = roster.notes
    assert f"“{roster.learners[0].person.name}”." in note
    assert "CSV UTF-8" in note
    assert read(text).notes == []


def test_one_unknown_role_does_not_let_the_staff_in():
    roster = read("Name,Type\nAl Roe,Student\nBo Doe,Instructor\nCy Poe,Visitor\n")
    assert [name for name, *_ in people(roster)] == ["Al Roe", "Cy Poe"]
    assert "“Visitor” is not one that we know" in roster.warnings[0]


def test_the_instructor_can_correct_the_columns():
    assert people(read("Roe,Al,a@example.edu\n", family=0, given=1)) == [
        ("Al Roe", "a@example.edu", None)
    ]
    assert people(read("Name,ID\nAl,1\n", student_id=None)) == [("Al", None, None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'Name,ID\n"Al,1\nBo,2\n', "Line 2: A double quote"),
        (b"PK\x03\x04 cut short", "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "cannot be read"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither a workbook nor text"),
        (b"a" * (sheets.MOST_FILE_MB * 2**20 + 1), "larger than"),
        (b"Name\n" + b"Al\n" * sheets.MOST_ROWS, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused(data, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(data)


def test_a_workbook_keeps_zeros_and_its_list_is_found_among_other_sheets():
    rows = [["Class list"], [], ["Student ID", "Name", "Email", "Mean"], [71, *ANA[:2], "#DIV/0!"]]
    assert people(read(workbook(Notes=[["Name"], ["Room 4"]], List=rows))) == [ANA]
    with pytest.raises(UnusableFile, match="Several sheets list people: A, B"):
        read(workbook(A=rows, B=rows))
    assert people(read_roster(read_table(workbook(A=rows[:3], B=rows), "B"))) == [ANA]


def test_moodles_default_format_is_read():
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{x}</text:p></table:table-cell>'
            for x in row
        )
        + "</table:table-row>"
        for row in (("Name", "Email address", "ID number"), ANA)
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="Grades">{rows}</table:table></office:document-content>',
        )
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    assert people(read(saved.getvalue())) == [ANA]


def test_the_command_prints_json_without_loading_spark_or_a_database(tmp_path):
    (file := tmp_path / "list.xls").write_text(FILES["Gradescope"][0], encoding="utf-16")
    command = [sys.executable, "-X", "importtime", "-c", "from app.cli.main import cli; cli()"]
    done = subprocess.run(
        [*command, "roster", "import", file, "--dry-run", "--json"],
        capture_output=True,
        text=True,
        check=True,
    )
    printed = json.loads(done.stdout)
    assert printed["learners"] == [{"name": ANA[0], "email": ANA[1], "student_id": ANA[2]}]
    assert printed["problems"] == []
    assert [x["line"] for x in printed["skipped"]] == [2, 4]
    assert not [name for name in ("pyspark", "sqlalchemy", "pyarrow") if name in done.stderr]


def test_the_command_fails_on_an_ambiguous_file_until_it_is_told_the_columns(tmp_path):
    (file := tmp_path / "list.csv").write_text("Who,Where\nAl Roe,a@example.edu\n")
    command = ["roster", "import", str(file), "--dry-run", "--json"]
    refused = CliRunner().invoke(cli, command)
    assert refused.exit_code == 1
    assert "which columns hold the names" in json.loads(refused.stdout)["problems"][0]
    told = CliRunner().invoke(cli, [*command, "--column", "name=who"])
    assert json.loads(told.stdout)["learners"][0]["name"] == "Al Roe"
