"""What a learner does on a page."""

from playwright.sync_api import Locator, Page, expect

from app.resources import BUNDLE_ROOT

AXE = BUNDLE_ROOT / "node_modules" / "axe-core" / "axe.min.js"


def wait_for_widgets(page: Page) -> None:
    page.wait_for_load_state()
    expect(page.locator("[data-widget]:not([data-mounted])")).to_have_count(0)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    wait_for_widgets(page)


def editor(panel: Locator) -> Locator:
    return panel.locator(".cm-content")


def output(panel: Locator) -> Locator:
    return panel.locator(".workbench .output")


def write(panel: Locator, source: str) -> None:
    editor(panel).focus()
    panel.page.keyboard.press("Control+a")
    panel.page.keyboard.insert_text(source)


def press(panel: Locator, button: str) -> Locator:
    """Presses Run or Submit, and returns the output once it has arrived."""
    panel.get_by_role("button", name=button, exact=True).click()
    expect(output(panel)).to_have_attribute("aria-busy", "false")
    return output(panel)


def label(panel: Locator, *kinds: str) -> None:
    choices = panel.locator(".kind-choice")
    expect(choices).to_have_count(len(kinds))
    for choice, kind in zip(choices.all(), kinds, strict=True):
        choice.get_by_label(kind).check()


def assert_accessible(page: Page) -> None:
    """axe-core finds nothing in either colour scheme, and nothing sticks out sideways."""
    page.evaluate(AXE.read_text())
    page.evaluate("scrollTo(0, 0)")
    for scheme, only in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        result = page.evaluate(
            "options => axe.run({resultTypes: ['violations'], ...options})", only
        )
        found = [(v["id"], node["html"]) for v in result["violations"] for node in v["nodes"]]
        assert found == [], scheme
    page.emulate_media(color_scheme="light")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
