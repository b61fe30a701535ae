import csv
import io
import zipfile

import openpyxl
import pytest

from app.bench.classes import plan_visits, visit_pages
from app.classes import insight, roster
from app.db.tables import now
from tests.classes.term import DAY, EXERCISE

FORMULA = '=HYPERLINK("x","../ünï")'


@pytest.fixture
def staff(site, term):
    return term.client(site, "instructor")


def test_exports_keep_text_as_text(term, staff):
    past, coming = term.assign(due_at=now() - DAY), term.assign()
    with term.database.begin() as session:
        person = roster.Person(FORMULA, student_id="007", section="@A")
        roster.change(session, term.member, term.seats["learner"].id, person, roster.Standing(), 0)
    for source, score in (("best = 1", 0.75), ("worse = 1", 0.5)):
        term.settle(term.accept(coming, source=source), score)
    term.adjust(past, "classmate", excused=True)

    text = staff.get(f"{term.home}/grades.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1:] == [
        [f"'{FORMULA}", "", "007", "'@A", "0", "7.5", "7.5", "20", "37.5"],
        ["classmate", "classmate@sample.invalid", "", "", "EX", "", "0", "0", ""],
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(staff.get(f"{term.home}/grades.xlsx").content)).active
    assert [(sheet[x].value, sheet[x].data_type) for x in ("A2", "C2", "F2")] == [
        (FORMULA, "s"),
        ("007", "s"),
        (7.5, "n"),
    ]
    archive = zipfile.ZipFile(
        io.BytesIO(staff.get(f"{term.home}/assignments/{coming.id}/code.zip").content)
    )
    [name] = [each for each in archive.namelist() if not each.startswith("_starters/")]
    assert (name, archive.read(name)) == (f"{EXERCISE}/HYPERLINK-x-ünï-2.py", b"best = 1")


def test_filters_pick_learners_and_a_learner_reads_only_their_own_grades(site, term, staff):
    homework = term.assign(due_at=now() - DAY, closes_at=now() + DAY)
    for name in ("absent", "extended"):
        term.add(name)
    term.settle(term.accept(homework), 1.0)
    term.adjust(homework, "classmate", excused=True)
    term.adjust(homework, "extended", due_at=now() + DAY)

    def names(**filters):
        lines = staff.get(f"{term.home}/grades.csv", params=filters).text.splitlines()[1:]
        return [line.partition(",")[0] for line in lines]

    wanted = {
        "missing": "absent",
        "late": "learner",
        "excused": "classmate",
        "extended": "extended",
    }
    assert {status: " ".join(names(status=status)) for status in wanted} == wanted
    assert (names(q="CLASS", status="", assignment=""), names(q="%")) == (["classmate"], [])
    [own] = term.client(site, "learner").get(f"/api{term.home}/grades").json()
    assert (own["name"], own["grades"][0]["points"], own["grades"][0]["late"]) == (
        "learner",
        10,
        True,
    )
    assert len(staff.get(f"/api{term.home}/grades").json()) == 4


def test_staff_are_told_of_a_score_above_full_marks_and_an_idle_extension(term, staff):
    homework, words = term.assign(), ("more than full marks", "A later due date already holds")
    term.adjust(homework, "learner", override=10.0, due_at=now() + 2 * DAY)
    assert [x in staff.get(term.work(homework)).text for x in words] == [False, False]
    term.adjust(homework, "learner", 1, override=95.0)
    term.change(homework, due_at=now() + 3 * DAY, closes_at=now() + 3 * DAY)
    assert [x in staff.get(term.work(homework)).text for x in words] == [True, True]


def test_stuck_learners_are_those_still_in_time(term):
    homework = term.assign()
    for name, last in (("learner", 0.5), ("classmate", 1.0)):
        for score in (0.0, 0.0, last):
            term.settle(term.accept(homework, name), score)

    def stuck():
        with term.database() as session:
            return [each.seat.name for each in insight.gather(session, [homework]).stuck]

    assert stuck() == ["learner"]
    term.close(homework)
    assert stuck() == []


def test_the_instructor_decides_what_assistants_may_do(site, term, staff):
    term.add("assistant", "assistant")
    assistant, homework = term.client(site, "assistant"), term.assign()
    term.settle(term.accept(homework))
    work = term.work(homework)

    def allowed():
        return [
            assistant.post(
                f"{work}/extension", data={"revision": 0, "extra_attempts": 1}
            ).status_code
            == 303,
            assistant.post(f"{work}/override", data={"revision": 1, "override": 3}).status_code
            == 303,
            "The model solution" in assistant.get(f"{term.home}/attempts/1").text,
            assistant.post(f"/api/exercises/{EXERCISE}/solution").is_success,
        ]

    assert allowed() == [False] * 4
    rights = {f"assistants_{right}": "true" for right in ("extend", "override", "see_solutions")}
    settings = {"title": "Sample class", "time_zone": "UTC", "revision": 0, **rights}
    assert [staff.post(f"{term.home}/settings", data=settings).status_code for _ in "12"] == [
        303,
        409,
    ]
    assert allowed() == [True] * 4
    assert "Changed override from none to 3." in staff.get(work).text
    assert "Changed override" not in term.client(site, "learner").get(work).text


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"title": "  "}, "Title: Field required"),
        ({"chosen": []}, "at least one"),
        ({"points": "nan"}, "Points: "),
        ({"due_at": "2027-03-14T02:30"}, "does not exist in America/New_York"),
        ({"due_at": "0001-01-01T00:00"}, "looks like a slip"),
        ({"closes_at": "2027-03-02T09:00"}, "cannot close before"),
    ],
)
def test_a_slip_in_an_assignment_is_named(term, staff, slip, words):
    form = {"title": "Homework", "chosen": EXERCISE, "offered": EXERCISE, "points": 10}
    form |= {"opens_at": "2027-03-01T09:00", "due_at": "2027-03-08T09:00", "closes_at": ""}
    refused = staff.post(f"{term.home}/assignments", data=form | slip)
    assert (refused.status_code, words in refused.text) == (422, True)
    assert staff.post(f"{term.home}/assignments", data=form).status_code == 303


def test_the_number_of_queries_does_not_grow_with_the_class(start_site, course, tmp_path):
    counts = []
    for learners, assigned in ((2, 2), (12, 5)):
        site = start_site(data_dir=tmp_path / str(learners))
        database = site.services.database
        pages = visit_pages(database, site.url, plan_visits(database, course, learners, assigned))
        counts.append({name: queries for name, _, queries in pages})
    assert counts[0] == counts[1]
    assert max(counts[0].values()) < 25
