import pytest
from playwright.sync_api import expect

from tests.browser.actions import assert_accessible, editor, output, press, visit, write
from tests.web.running_site import EXERCISE, LESSON

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def playground(page, site):
    visit(page, f"{site.url}/playground")
    return page.locator(".playground")


def test_completion_offers_what_fits_the_place(page, playground):
    def offers(typed, wanted):
        write(playground, "")
        page.keyboard.type(typed)
        options = page.locator(".cm-completionLabel")
        expect(options.get_by_text(wanted, exact=True)).to_be_visible()

    offers("orders.withC", "withColumn")
    offers("orders.groupBy('region').piv", "pivot")
    offers("orders.select(F.explode_o", "explode_outer")
    offers("F.col('amount').isN", "isNotNull")
    offers("orders.select('disc", "discount")
    playground.get_by_label("SQL", exact=True).check()
    offers("SELECT disc", "discount")
    offers("SELECT * FROM ord", "orders")
    offers("SELECT try_div", "try_divide")
    expect(playground.locator(".tok-keyword")).to_have_text("SELECT")


def test_the_keyboard_runs_code_indents_and_always_gets_out(page, playground):
    run = playground.get_by_role("button", name="Run")
    playground.get_by_role("button", name="Reset").focus()
    page.keyboard.press("Tab")
    expect(editor(playground)).to_be_focused()
    page.keyboard.press("Tab")
    expect(run).to_be_focused()

    write(playground, "if True:\n")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("print(6 * 7)")
    page.keyboard.press("Control+Enter")
    expect(output(playground).locator(".printed")).to_have_text("42")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(run).to_be_focused()


def test_tables_appear_between_the_prints_and_markup_stays_text(page, playground):
    write(
        playground,
        f"frame = spark.createDataFrame([({MARKUP!r},)], ['<i>name</i>'])\n"
        f"print('🔥🔥 {MARKUP}')\n"
        "display(frame)\n"
        "print('after')\n"
        "frame.write.json('out')\n"
        "spark.range(2)",
    )
    shown = press(playground, "Run")
    pieces = shown.locator(".printed, table").all_text_contents()
    assert pieces == [f"🔥🔥 {MARKUP}\n", f"<i>name</i>string{MARKUP}", "after\n", "idbigint01"]
    expect(shown.locator(".files")).to_contain_text("out/")
    assert_accessible(page)

    write(playground, f"raise ValueError({MARKUP!r})")
    expect(press(playground, "Run")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_a_query_is_run_saved_reopened_and_deleted(page, site, playground):
    playground.get_by_label("SQL", exact=True).check()
    write(playground, "SELECT region, count(*) AS n FROM orders GROUP BY region")
    shown = press(playground, "Run")
    expect(shown.locator("th").first).to_contain_text("region")
    expect(shown.locator(".steps .badge")).to_have_text("wide")
    playground.get_by_label("Snippet name").fill("By region")
    playground.get_by_role("button", name="Save").click()
    expect(playground).to_contain_text("Saved “By region”.")

    playground.get_by_label("Python", exact=True).check()
    write(playground, "# a draft")
    expect(playground.locator(".draft-status")).to_have_text("Draft saved")
    visit(page, f"{site.url}/playground")
    expect(editor(playground)).to_have_text("# a draft")
    playground.get_by_role("button", name="By region", exact=True).click()
    expect(playground.get_by_role("textbox", name="SQL code")).to_contain_text("GROUP BY region")
    page.once("dialog", lambda dialog: dialog.accept())
    playground.get_by_role("button", name="Delete By region").click()
    expect(playground.locator(".snippets li")).to_have_count(0)


def test_a_block_sees_earlier_blocks_as_edited_and_skips_those_meant_to_fail(page, site):
    visit(page, f"{site.url}/lessons/{LESSON}")
    first, second = page.locator(".example").all()[:2]
    expect(press(second, "Run")).to_contain_text("came_from")
    write(first, "mine = 41\nprint('not shown later')")
    write(second, "print(mine + 1)")
    expect(press(second, "Run").locator(".printed")).to_have_text("42")
    second.get_by_role("button", name="Reset").click()
    expect(editor(second)).to_contain_text("players.groupBy")

    visit(page, f"{site.url}/lessons/columns-rows-and-structure")
    expect(page.get_by_text("As written, this fails").first).to_be_visible()
    shown = press(page.locator(".example").last, "Run")
    expect(shown.locator(".printed")).to_be_visible()
    expect(shown.locator(".notice.bad")).to_have_count(0)


def test_a_draft_is_saved_when_its_page_is_left_at_once(page, site, playground):
    page.clock.install(time=0)
    page.clock.pause_at(1)  # so that the pause in typing never ends
    write(playground, "# last words")
    expect(playground.locator(".draft-status")).to_have_text("Saving…")
    page.get_by_role("link", name="Course", exact=True).click()
    page.wait_for_url(f"{site.url}/")
    assert any(
        "# last words" in page.request.get(f"{site.url}/playground").text() for _ in range(200)
    )


def test_a_draft_is_saved_by_itself_once_the_server_is_back(page, playground):
    status = playground.locator(".draft-status")
    page.clock.install()
    page.context.set_offline(True)
    write(playground, "# on the train")
    expect(status).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.clock.fast_forward(5000)
    expect(status).to_have_text("Draft saved")


def test_every_kind_of_page_is_accessible_on_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("", "playground", f"lessons/{LESSON}", f"exercises/{EXERCISE}", "missing"):
        visit(page, f"{site.url}/{path}")
        assert_accessible(page)
