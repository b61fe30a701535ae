from dataclasses import replace

from playwright.sync_api import expect

from tests.browser.actions import assert_accessible, editor, label, press, visit, write
from tests.web.running_site import EXERCISE, RIGHT_ANSWER, RIGHT_KINDS, SLEEPER


def click(panel, name):
    panel.get_by_role("button", name=name).click()


def test_the_xray_follows_rows_and_lines(page, site):
    visit(page, f"{site.url}/playground")
    panel = page.locator(".playground")
    write(panel, RIGHT_ANSWER)
    click(panel, "X-ray")
    xray = panel.locator(".xray")
    expect(xray.locator(".xray-head")).to_contain_text("2 stages, 1 shuffle moving 8 rows")

    xray.locator("button.work", has_text="withColumn").hover()
    expect(panel.locator(".line-linked")).to_contain_text(".withColumn")
    editor(panel).locator(".cm-line", has_text="orders.filter").click()
    expect(xray.locator(".at-cursor")).to_contain_text("filter")

    page.emulate_media(reduced_motion="reduce")
    click(xray, "Start with groupBy")
    expect(xray.locator(".trail")).to_have_count(8)
    xray.get_by_text("The same as a table").click()
    expect(xray.locator(".move tbody tr")).to_have_count(8)
    assert page.evaluate("document.getAnimations().length") == 0
    assert_accessible(page)

    xray.get_by_label("Data", exact=True).check()
    expect(xray.locator("th.marked")).to_contain_text(["order_count", "total_net_amount"])
    xray.get_by_label("Optimizer").check()
    expect(xray).to_contain_text("Groups were combined before the shuffle")
    xray.get_by_label("Plan", exact=True).check()
    expect(xray.locator(".plan")).to_contain_text("Exchange hashpartitioning")
    page.set_viewport_size({"width": 375, "height": 700})
    assert_accessible(page)

    write(panel, "result = orders.select('region')")
    expect(xray.get_by_text("Your code has changed")).to_be_visible()
    press(panel, "Run")
    expect(xray.locator(".xray-head")).to_contain_text("1 stage, no shuffle")

    write(panel, SLEEPER)
    with page.expect_response("**/api/xrays/*/cancel") as cancelling:
        click(panel, "X-ray")
        click(xray, "Close")
    assert cancelling.value.json()["state"] == "cancelled"


def test_hints_come_one_at_a_time_and_are_kept(page, site):
    url = f"{site.url}/exercises/broadcast-the-stations"
    visit(page, url)
    panel = page.locator(".exercise")
    click(panel, "Show hint 1 of 3")
    expect(panel.locator(".hints li")).to_have_count(1)
    visit(page, url)
    for name in ("Show hint 2", "Show hint 3", "Reveal the solution", "Yes, show me"):
        click(panel, name)
    expect(panel.locator(".solution")).to_contain_text("F.broadcast(stations)")
    assert_accessible(page)


def test_from_a_marked_diff_to_the_model_solution(page, site):
    visit(page, f"{site.url}/exercises/{EXERCISE}")
    panel = page.locator(".exercise")
    write(panel, RIGHT_ANSWER.replace('F.coalesce("discount", F.lit(0))', 'F.col("discount")'))
    press(panel, "Run")
    expect(panel.get_by_role("button", name="X-ray")).to_have_count(0)
    label(panel, *RIGHT_KINDS)
    report = press(panel, "Submit")
    west = report.locator(".diff").first.locator("tbody", has_text="west")
    expect(west.locator("mark")).to_contain_text(["18.75", "NULL"])
    assert_accessible(page)

    write(panel, RIGHT_ANSWER)
    press(panel, "Run")
    label(panel, *RIGHT_KINDS)
    click(press(panel, "Submit"), "See what Spark did")
    expect(panel.locator(".xray .stage")).to_have_count(2)
    click(panel, "See the model solution")
    expect(panel.locator(".comparison .stage")).to_have_count(4)
    assert_accessible(page)
    panel.get_by_label("SQL", exact=True).check()
    expect(panel.locator(".solution pre .k").first).to_have_text("SELECT")


def test_mistakes_are_explained_at_their_line(page, site):
    visit(page, f"{site.url}/playground")
    panel = page.locator(".playground")
    write(panel, 'orders.drop("status")\nresult = orders')
    press(panel, "Run")
    expect(panel.locator(".line-warning + .line-note")).to_contain_text("drop")

    write(panel, 'result = orders.select("amont")')
    report = press(panel, "Run")
    expect(panel.locator(".line-note")).to_have_count(0)
    report.get_by_text("The original message").click()
    expect(report.get_by_text("UNRESOLVED_COLUMN")).to_be_visible()


def test_code_that_is_given_to_classify_cannot_be_edited(page, start_site, course):
    given = replace(course.exercises[EXERCISE], kind="classify", starters={"python": RIGHT_ANSWER})
    site = start_site(course=replace(course, exercises={**course.exercises, EXERCISE: given}))
    visit(page, f"{site.url}/exercises/{EXERCISE}")
    panel = page.locator(".exercise")
    write(panel, "result = orders")
    press(panel, "Run")
    expect(panel.locator(".kind-choice")).to_have_count(3)
    expect(editor(panel)).to_contain_text("total_net_amount")


def test_a_costly_plan_is_pointed_out_at_its_line(page, site, course):
    exercise = course.exercises["broadcast-the-stations"]
    visit(page, f"{site.url}/exercises/{exercise.id}")
    panel = page.locator(".exercise")
    expect(panel.locator(".requirements li")).to_have_count(2)
    press(panel, "Run")
    label(panel, "wide", "wide")
    report = press(panel, "Submit")
    expect(report).to_contain_text("its plan misses 2 requirements")
    expect(report.get_by_role("img", name="Not met")).to_have_count(2)
    expect(panel.locator(".line-warning").first).to_contain_text("rides.join")
    assert_accessible(page)
