#!/bin/sh
# Gives the tests a Chromium: the one on PATH, else Playwright's own, else the system's package.
set -u

playwright_launches() {
    .venv/bin/python -c '
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.launch().close()' 2>/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

command -v chromium >/dev/null && exit 0
playwright_launches && exit 0

echo "Installing a browser for the tests."
.venv/bin/playwright install --only-shell chromium && playwright_launches && exit 0

echo "Playwright's own browser is not available here, so installing the system's Chromium."
if command -v apt-get >/dev/null; then
    as_root apt-get update -qq && as_root apt-get install -y -qq chromium
elif command -v dnf >/dev/null; then
    as_root dnf install -y chromium
fi
command -v chromium >/dev/null && exit 0
# Where the package names its command otherwise, it has still brought the libraries.
playwright_launches && exit 0

echo "The tests need a browser. Install Chromium so that 'chromium' is on PATH." >&2
exit 1
