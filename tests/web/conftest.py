import re
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        # As for users, Back may bring a page out of memory.
        cache_off = ["--disable-back-forward-cache"]
        yield playwright.chromium.launch(executable_path=program, ignore_default_args=cache_off)


@pytest.fixture
def site(sqlite_server):
    return {"base_url": sqlite_server.url}


@pytest.fixture
def page(browser, site):
    """A console error in any tab, such as a breach of the CSP, fails the test."""
    errors = []

    def note(message):
        is_expected = re.search(r"status of (401|403|422)|INTERNET_DISCONNECTED", message.text)
        if message.type == "error" and not is_expected:
            errors.append(message.text)

    with browser.new_context(**site) as context:
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors
