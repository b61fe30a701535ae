"""Rosters, grade files and LTI frames, in Chromium."""

import shutil
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from app.web.middleware import COOKIE
from tests.browser.actions import assert_accessible, label, press, visit, write
from tests.lms.campus import Visit
from tests.lms.school import TEACHER, school
from tests.web.running_site import EXERCISE, RIGHT_ANSWER, RIGHT_KINDS

__all__ = ["school"]

EXPORT = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (51)\n    Points Possible,,,,,20.00\n"
    '"Roe, <b>Al</b>",1,0071,aroe,Lab 1,\n"Doe, Bo",2,0072,bdoe,Lab 2,12.00\n"Student, Test",3,,,Lab 1,\n'
)


@pytest.fixture
def strict_page(browser, tmp_path):
    """In a profile whose settings block third-party cookies."""
    profile = tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default" / "Preferences").write_text('{"profile": {"cookie_controls_mode": 1}}')
    faults = []
    with browser.browser_type.launch_persistent_context(
        profile, executable_path=shutil.which("chromium"), viewport={"width": 1260, "height": 800}
    ) as context:
        context.pages[0].on("pageerror", lambda error: faults.append(error.stack))
        yield context.pages[0]
    assert faults == []


def open_link(page, school, link, extra=""):
    """Use keys in the frame: Chromium may drop a click on one that has only just loaded."""
    source = urlencode({"src": school.campus.login_url(link) + extra})
    page.goto(f"{school.campus.url}/course?{source}")
    return page.frame_locator("iframe")


def test_picking_and_handing_in_work_in_a_frame_without_third_party_cookies(strict_page, school):
    page = strict_page
    school.launch(TEACHER)
    school.assign(EXERCISE)
    frame = open_link(page, school, replace(TEACHER, picking=True))
    frame.get_by_label("Joins (10 points)").press("Space")
    probe = "document.cookie = 'probe=1; SameSite=None; Secure'; document.cookie"
    assert page.frame("tool").evaluate(probe) == ""  # they really are blocked
    frame.get_by_role("button", name="Add to Sample Campus").press("Enter")
    expect(frame.locator("body")).to_have_text("Picked 1")

    frame = open_link(page, school, Visit(custom=school.campus.picked[0]["custom"], line_item=1))
    frame.get_by_role("link", name="Sample item").first.press("Enter")
    panel = frame.locator("[data-widget=exercise][data-mounted]")
    write(panel, RIGHT_ANSWER)
    press(panel, "Run")
    label(panel, *RIGHT_KINDS)
    press(panel, "Submit")

    assert school.campus.scored.wait(60)

    frame = open_link(page, school, TEACHER)
    frame.get_by_role("link", name="Platform").press("Enter")
    frame.get_by_role("link", name="Joins").press("Enter")
    expect(frame.get_by_role("row", name="Sam Sample")).to_contain_text("Sent")
    assert school.campus.grades == {(1, "sam"): 10}


def test_a_frame_that_keeps_no_cookie_uses_the_platforms_storage_and_a_window(
    page, school, monkeypatch
):
    # As a browser would that drops partitioned cookies too.
    monkeypatch.setattr("app.web.framing.cookie", lambda *_: "dropped=1; Max-Age=0")
    for storage, role in (("&lti_storage_target=_parent", "button"), ("", "link")):
        frame = open_link(page, school, Visit(), storage)
        if not storage:
            expect(frame.get_by_role(role, name="Open in a new window")).to_be_visible()
            monkeypatch.undo()
        with page.context.expect_page() as opened:
            frame.get_by_role(role, name="Open in a new window").press("Enter")
        expect(opened.value).to_have_url(f"{school.site.url}/classes/1")
        expect(opened.value.locator("main")).to_contain_text("Sample Data 101")
        page.context.clear_cookies()


def test_an_instructor_imports_a_roster_and_gets_the_export_back_filled_in(page, school):
    def choose(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    school.launch(TEACHER)
    assignment, url = school.assign(), school.site.url
    page.context.add_cookies([{"name": COOKIE, "value": school.owner.cookies[COOKIE], "url": url}])
    visit(page, f"{url}/classes/1/roster")
    choose("empty.csv", "\n")
    expect(page.get_by_role("alert")).to_have_text("This file is empty.")
    choose("typed.csv", "Who,Where\nCy Poe,cy@example.edu\n")
    expect(page.locator("[data-preview]")).to_contain_text("which columns hold the names")
    page.get_by_label("Full name").select_option(label="Who")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Imported")).to_be_focused()
    choose("canvas.csv", EXPORT)
    expect(page.locator("[data-preview]")).to_contain_text(
        "2 to add, 0 to change, 0 unchanged, 2 skipped"
    )
    expect(page.get_by_role("rowheader", name="<b>Al</b> Roe")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()

    seat_id = school.seats()["<b>Al</b> Roe"].id
    work = f"/classes/1/assignments/{assignment.id}/learners/{seat_id}"
    school.owner.post(f"{work}/override", data={"override": 7.5, "revision": 0})
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, f"{url}/classes/1/grade-file")
    choose("canvas.csv", EXPORT)
    page.get_by_label("Joins (10 points)").select_option(label="Homework 1 (out of 20)")
    expect(page.locator("[data-preview]")).to_contain_text("1 score filled in, 1 learner not found")
    assert_accessible(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download").click()
    assert saved.value.suggested_filename == "canvas-filled.csv"
    assert saved.value.path().read_text() == EXPORT.replace("aroe,Lab 1,", "aroe,Lab 1,15")
    for path in ("/classes/1/platform", "/platforms"):
        visit(page, url + path)
        assert_accessible(page)
