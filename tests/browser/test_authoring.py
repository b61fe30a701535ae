"""An instructor's way from a file of their own to a published exercise."""

from playwright.sync_api import expect

from app.authoring import starts
from app.content.loader import load_course
from tests.browser.actions import assert_accessible, label, press, wait_for_widgets, write

VISITS = b"Visit;Clinic;Day\n017;North;01/02/2025\n018;South;02/02/2025\n019;North;03/02/2025\n"


def ready(page):
    expect(page.locator("[data-authoring][data-mounted]")).to_be_attached()


def test_from_an_upload_to_a_published_exercise(page, start_site, tmp_path):
    folder = tmp_path / "clinic"
    starts.write_new(folder, starts.course_files("Clinic"))
    site = start_site(course=load_course(folder), course_dir=folder)
    page.goto(f"{site.url}/sign-in/{site.services.owner_link.secret}")
    page.get_by_role("link", name="Edit", exact=True).click()
    ready(page)
    assert_accessible(page)

    page.get_by_role("button", name="New exercise").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Id").fill("by-clinic")
    file = {"name": "visits.csv", "mimeType": "text/csv", "buffer": VISITS}
    dialog.get_by_label("Your data").set_input_files(file)
    expect(dialog).to_contain_text("could have the day or the month first")
    dialog.get_by_role("button", name="Create").click()
    expect(dialog.get_by_role("alert")).to_contain_text("The reason is given above.")
    dialog.get_by_label("date_format").fill("%d/%m/%Y")
    expect(dialog.get_by_role("alert")).to_be_empty()
    page.keyboard.press("Tab")
    expect(dialog.get_by_role("cell", name="2025-02-03")).to_be_visible()
    expect(dialog.get_by_label("visit", exact=True)).to_have_value("string")
    assert_accessible(page)
    dialog.get_by_role("button", name="Create").click()

    page.wait_for_url("**/author/edit/exercises/by-clinic")
    ready(page)
    main, preview = page.locator("main"), page.get_by_role("region", name="Preview")
    write(main, "Count the **visits** to each [clinic](nowhere.md).")
    expect(preview).to_contain_text("leads to no lesson")
    page.get_by_role("button", name="Check and publish").click()
    expect(main).to_contain_text("Not published: 1 problem")
    assert_accessible(page)
    write(main, "Count the **visits** to each clinic.")
    expect(preview.locator(".prose").first).to_have_text("Count the visits to each clinic.")

    page.get_by_role("link", name="Try as a learner").click()
    page.wait_for_url("**/by-clinic.draft")
    wait_for_widgets(page)
    write(main, (site.services.studio.draft.root / "exercises/by-clinic/solution.py").read_text())
    press(main, "Run")
    label(main, "wide")
    expect(press(main, "Submit")).to_contain_text("Passed")
    assert site.client().get("/exercises/by-clinic").status_code == 404

    page.get_by_role("link", name="Back to editing").click()
    ready(page)
    page.get_by_role("button", name="Check and publish").click()
    expect(main).to_contain_text("Learners now see this version.")
    assert "to each clinic" in site.client().get("/exercises/by-clinic").text

    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_role("link", name="First steps").click()
    ready(page)
    expect(preview).to_contain_text("A new DataFrame")
    assert_accessible(page)

    # Neither the last keys nor a running check is lost by leaving the page.
    write(main, "# Slow\n\n> 1 minute. Waits.\n\n```python\nimport time\ntime.sleep(60)\n```\n")
    page.get_by_role("link", name="Your draft").click()
    expect(page.get_by_role("link", name="Slow")).to_be_visible()
    ready(page)
    with page.expect_response("**/api/author/check"):
        page.get_by_role("button", name="Check and publish").click()
    page.reload()
    ready(page)
    page.get_by_role("region", name="Check").get_by_role("button", name="Cancel").click()
    expect(main).to_contain_text("The check was cancelled.")
