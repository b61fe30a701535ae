import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.running_site import site, start_site

__all__ = ["site", "start_site"]

# Generous, because the first job also waits for Spark. Nothing here is timed.
PATIENCE_MS = 90_000

# Typing over coloured text makes Chromium itself try an inline style, which is rightly blocked.
THROW_ON_POLICY_BREACH = """addEventListener("securitypolicyviolation", (event) => {
  const chromiumsOwn = event.effectiveDirective === "style-src-attr" && !event.sourceFile
    && event.target.closest?.(".cm-content");
  if (!chromiumsOwn) throw new Error(`${event.effectiveDirective} blocked ${event.blockedURI}`);
})"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Without a `chromium` on PATH, Playwright uses the one that it downloaded.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Fails its test on any script error or breach of the content security policy."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 850}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.add_init_script(THROW_ON_POLICY_BREACH)
        yield page
    assert faults == []
