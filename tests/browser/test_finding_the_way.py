import re

from playwright.sync_api import expect

from tests.browser.actions import assert_accessible, press, visit, wait_for_widgets
from tests.web.running_site import EXERCISE_API, LESSON, RIGHT_ANSWER

PHONE = {"width": 375, "height": 740}


def assert_accessible_on_both_screens(page):
    laptop = page.viewport_size
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.set_viewport_size(laptop)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    wait_for_widgets(page)


def test_a_learner_searches_runs_an_entry_and_prints_the_sheet(page, site):
    visit(page, f"{site.url}/search")
    page.get_by_role("searchbox").fill("drop duplicates")
    expect(page.locator(".hits h2").first).to_contain_text("dropDuplicates")
    assert_accessible_on_both_screens(page)

    follow(page, "dropDuplicates")
    expect(page.locator(".entry-title .badge")).to_have_text("wide")
    expect(press(page.locator(".example").first, "Run")).to_contain_text("north")
    assert_accessible_on_both_screens(page)

    follow(page, "Reference")
    assert_accessible_on_both_screens(page)
    follow(page, "Narrow or wide, on one page")
    assert_accessible_on_both_screens(page)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper


def test_a_learner_continues_where_they_stopped_and_reviews_their_mistakes(page, site):
    visit(page, site.url)
    follow(page, "Start lesson 1")
    page.request.post(
        f"{site.url}/api/lessons/{LESSON}/checks/count-the-stages", data={"chosen": [0]}
    )
    answer = {"source": RIGHT_ANSWER, "labels": ["narrow"] * 3}
    page.request.post(f"{site.url}{EXERCISE_API}/submissions?wait=120", data=answer, timeout=0)
    visit(page, f"{site.url}/lessons/{LESSON}")
    with page.expect_response("**/bookmark"):
        follow(page, "Shuffles cut a job into stages")

    visit(page, site.url)
    expect(page.locator(".left-off")).to_contain_text("into stages”, in lesson 2")
    assert_accessible_on_both_screens(page)
    follow(page, "Continue where you left off")
    expect(page.get_by_role("heading", name="Shuffles cut a job into stages")).to_be_in_viewport()

    visit(page, site.url)
    follow(page, "Review 2 questions")
    for form, choice in zip(page.locator(".check").all(), ("Two, because", "wide"), strict=True):
        form.get_by_role("radio", name=choice).first.check()
        form.get_by_role("button", name="Check answer").click()
        expect(form.get_by_role("status")).to_have_text("Correct.")
    assert_accessible_on_both_screens(page)
    page.reload()
    expect(page.locator(".lead")).to_contain_text("Nothing to review")
