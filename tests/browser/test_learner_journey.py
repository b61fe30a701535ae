import re

from playwright.sync_api import expect

from tests.browser.actions import (
    assert_accessible,
    editor,
    label,
    output,
    press,
    visit,
    wait_for_widgets,
    write,
)
from tests.web.running_site import (
    EXERCISE,
    LESSON,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    occupy_a_worker,
)

FORGETS_NULLS = RIGHT_ANSWER.replace('F.coalesce("discount", F.lit(0))', 'F.col("discount")')
RIGHT_QUERY = """SELECT region, sum(amount) - coalesce(sum(discount), 0) AS total_net_amount,
  count(1) AS order_count
FROM orders WHERE status = 'shipped' GROUP BY 1"""
FILTERS_LAST = """from pyspark.sql import functions as F
totals = orders.groupBy("status", "region").agg(
    F.count("*").alias("order_count"),
    F.expr("sum(amount - nvl(discount, 0))").alias("total_net_amount"),
)
result = totals.where("status = 'shipped'").drop("status")"""


def open_exercise(page, site):
    visit(page, f"{site.url}/exercises/{EXERCISE}")
    return page.locator(".exercise")


def port_of(site):
    return int(site.url.rpartition(":")[2])


def test_a_learner_works_through_the_lesson_and_keeps_it_over_a_restart(page, start_site):
    site = start_site()
    visit(page, site.url)
    expect(page.get_by_text("Spark is ready")).to_be_visible()
    page.get_by_role("link", name="Transformations: narrow and wide").click()
    wait_for_widgets(page)

    classify, stages = page.locator(".check").all()
    label(classify, "narrow", "wide", "wide", "narrow", "wide")
    classify.get_by_role("button").click()
    expect(classify.get_by_role("status")).to_have_text("Correct.")
    stages.get_by_label("Four, because").check()
    stages.get_by_role("button").click()
    expect(stages.locator(".explanation")).to_contain_text("A step is something that you write")
    stages.get_by_label("Two, because").check()
    stages.get_by_role("button").click()
    expect(stages.get_by_role("status")).to_have_text("Correct.")

    exercise = page.locator(".exercise").first
    write(exercise, FORGETS_NULLS)
    expect(press(exercise, "Run")).to_contain_text("total_net_amount")
    expect(exercise.locator(".labels .line-link")).to_have_text(["Line 4", "Line 5", "Line 6"])
    expect(exercise.locator(".cm-line[data-steps='?']")).to_have_count(3)
    label(exercise, *RIGHT_KINDS)
    report = press(exercise, "Submit")
    expect(report).to_contain_text("Your output is wrong")
    expect(report.get_by_role("group", name="Rows that differ")).to_be_visible()
    assert_accessible(page)

    write(exercise, RIGHT_ANSWER)
    expect(press(exercise, "Submit")).to_contain_text("No attempt was used")
    expect(exercise.locator(".labels :checked")).to_have_count(2)  # the unchanged steps
    label(exercise, "narrow", "narrow", "narrow")
    expect(press(exercise, "Submit")).to_contain_text(
        "Your output is right, but one label is wrong"
    )
    mislabelled = report.locator(".steps li", has_text="wide, not narrow")
    expect(mislabelled).to_contain_text("groupBy")
    expect(mislabelled.locator(".reason")).not_to_be_empty()

    label(exercise, *RIGHT_KINDS)
    expect(press(exercise, "Submit").locator(".verdict")).to_have_text(re.compile("Passed.*100%"))
    expect(exercise.locator(".draft-status")).to_have_text("Draft saved")

    site.stop()
    site = start_site(port=port_of(site))
    visit(page, site.url)
    expect(page.locator(".lesson-list > .complete")).to_contain_text("narrow and wide")
    expect(page.locator(".course-progress")).to_contain_text(re.compile(r"\b3 of \d+ checks"))
    visit(page, f"{site.url}/lessons/{LESSON}")
    expect(stages.get_by_label("Two, because")).to_be_checked()
    expect(editor(exercise)).to_contain_text("F.coalesce")
    expect(exercise.locator(".attempts > details")).to_have_count(3)
    exercise.get_by_text("Attempt 1").click()
    exercise.get_by_role("button", name="Put this code in the editor").click()
    expect(editor(exercise)).not_to_contain_text("F.coalesce")
    exercise.get_by_role("button", name="X-ray").click()
    expect(exercise.locator(".xray .stage")).to_have_count(2)
    expect(exercise.locator(".xray-stale")).to_be_hidden()


def test_differently_written_answers_pass(page, site):
    exercise = open_exercise(page, site)
    for language, source, kinds in (
        ("Python", FILTERS_LAST, ("wide", "narrow", "narrow")),
        ("SQL", RIGHT_QUERY, ("wide",)),
    ):
        exercise.get_by_label(language, exact=True).check()
        write(exercise, source)
        press(exercise, "Run")
        label(exercise, *kinds)
        expect(press(exercise, "Submit").locator(".verdict-title")).to_have_text("Passed")


def test_an_error_points_at_its_line_and_a_double_click_is_one_attempt(page, site):
    exercise = open_exercise(page, site)
    write(exercise, "kept = orders\nresult = kept.select(\n")
    exercise.get_by_role("button", name="Submit").dblclick()
    expect(output(exercise).get_by_role("button", name="Line 2")).to_be_visible()
    expect(exercise.locator(".line-error")).to_contain_text("kept.select")
    press(exercise, "Submit")  # the second click of a slow hand
    assert_accessible(page)

    open_exercise(page, site)
    expect(exercise.locator(".attempts > details")).to_have_count(1)
    expect(editor(exercise)).to_contain_text("kept.select(")


def test_a_waiting_learner_sees_their_place_and_can_cancel_or_sit_out_a_restart(page, start_site):
    site = start_site(workers=1)
    occupy_a_worker(site)
    exercise = open_exercise(page, site)
    exercise.get_by_role("button", name="Run").click()
    expect(exercise.locator(".job")).to_contain_text("you are number 1 in the queue")
    exercise.get_by_role("button", name="Cancel").click()
    expect(output(exercise)).to_have_text("Cancelled.")
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()

    write(exercise, "result = 1")
    exercise.get_by_role("button", name="Submit").click()
    expect(exercise.locator(".job")).to_contain_text("in the queue")
    exercise.get_by_role("button", name="Reset").press("Enter")
    expect(editor(exercise)).to_have_text("result = 1")  # the report will be about this code
    open_exercise(page, site)
    expect(exercise.locator(".job")).to_contain_text("in the queue")
    site.stop()
    start_site(port=port_of(site))
    expect(exercise.locator(".attempts > details")).to_have_count(1)
    expect(output(exercise)).to_contain_text("DataFrame")
