"""A small term, as an instructor in New York and a learner in Tokyo live it."""

import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from app.authoring import starts
from app.content.loader import load_course
from tests.browser.actions import assert_accessible, label, press, wait_for_widgets, write

ZONE = ZoneInfo("America/New_York")
KEY = "count-the-sales"


def noon(days):
    day = datetime.now(ZONE) + timedelta(days=days)
    return day.replace(hour=12, minute=0, second=0, microsecond=0)


def click(page, name, role="button"):
    """For a control that leads to another page."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()
    page.wait_for_selector("body[data-enhanced]")
    wait_for_widgets(page)


def fill(page, **fields):
    for name, value in fields.items():
        text = f"{value:%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value
        page.locator(f"[name={name}]").fill(text)


def join(page, link, name):
    page.goto(link)
    fill(page, name=name, email=f"{name.split()[1]}@sample.invalid", password="a long password")
    assert_accessible(page)
    click(page, "Make my account")


def hand_in(page, source):
    click(page, "Homework 1", "link")
    click(page, "Start", "link")
    panel = page.locator(".exercise")
    write(panel, source)
    press(panel, "Run")
    label(panel, *["wide"] * panel.locator(".kind-choice").count())
    return press(panel, "Submit")


def test_a_small_term(start_site, browser, page, tmp_path):
    folder = tmp_path / "course"
    starts.write_new(folder, starts.course_files("Sample course"))
    solution = folder / "exercises" / KEY / "solution.py"
    right = solution.read_text()
    solution.write_text(f"{right}result = result.limit(0)\n")  # the author's slip
    site = start_site(course=load_course(folder), course_dir=folder)

    page.goto(f"{site.url}/sign-in/{site.services.owner_link.secret}")
    fill(page, title="Sample class")
    page.get_by_label("Time zone").select_option(ZONE.key)
    click(page, "Create the class")
    click(page, "New assignment", "link")
    fill(page, title="Homework 1", opens_at=noon(-9), due_at=noon(2), late_percent="50")
    page.get_by_role("button", name="Save the assignment").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose at least one")
    page.locator(f"[name=chosen][value={KEY}]").check()
    assert_accessible(page)
    click(page, "Save the assignment")
    assignment = page.url

    click(page, "People", "link")
    code = page.locator(".join-code").inner_text()
    fill(page, name="Sample Late")
    page.get_by_role("button", name="Add and make a link").click()
    invitation = page.locator("dialog input").input_value()
    assert_accessible(page)

    phone = {
        "viewport": {"width": 390, "height": 800},
        "timezone_id": "Asia/Tokyo",
        "locale": "en-GB",
    }
    with browser.new_context(**phone) as one, browser.new_context() as other:
        prompt, late = one.new_page(), other.new_page()
        join(prompt, f"{site.url}/join/{code}", "=Sample Prompt")
        in_tokyo = noon(2).astimezone(ZoneInfo("Asia/Tokyo"))
        expect(prompt.locator(".due-list time")).to_contain_text(f"{in_tokyo.hour}:00 GMT+9")
        expect(hand_in(prompt, right)).to_contain_text("Your output is wrong")
        expect(prompt.locator(".standing")).to_contain_text("1 attempt, no limit")
        assert_accessible(prompt)
        click(prompt, "How it is scored", "link")
        click(prompt, "Attempt 1", "link")
        fill(prompt, text="Mine looks right.")
        click(prompt, "Ask for a review")

        # The deadline moves into the past. Only the prompt learner gets an extension.
        page.goto(f"{assignment}/edit")
        fill(page, due_at=noon(-1 if datetime.now(ZONE) < noon(0) else 0), closes_at=noon(3))
        click(page, "Save the assignment")
        join(late, invitation, "Sample Late")
        hand_in(late, right)
        click(page, "=Sample Prompt", "link")
        fill(page, due_at=noon(2))
        click(page, "Save the terms")
        assert_accessible(page)

        click(page, "Reviews", "link")
        click(page, "=Sample Prompt", "link")
        expect(page.locator("[data-part=evidence]")).to_contain_text("Their output")
        page.get_by_role("button", name="X-ray").click()
        expect(page.locator(".xray .diagram")).to_be_visible()
        assert_accessible(page)
        fill(page, text="My mistake. I will regrade.")
        click(page, "Reply")

        solution.write_text(right)
        site.services.studio.live.source.catch_up()
        page.goto(assignment)
        expect(page.get_by_text("Changed since grading")).to_be_visible()
        click(page, "Regrade")
        expect(page.get_by_role("heading", name="2 scores would change")).to_be_visible()
        assert_accessible(page)
        click(page, "Apply the new scores")
        click(prompt, "Homework 1", "link")
        expect(prompt.locator(".total.large")).to_have_text("10 / 10")

    for tab in ("Insight", "Gradebook"):
        click(page, tab, "link")
        assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    scores = {row["Name"]: row["Homework 1 (10)"] for row in rows}
    assert scores == {"'=Sample Prompt": "10", "Sample Late": "5"}
