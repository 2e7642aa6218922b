import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboards.driver import Dashboard, launched
from tests.dashboards.workspaces import publish
from tests.support.pages import Page

PATIENCE_MS = 40_000


@pytest.fixture
def served(tmp_path_factory, monkeypatch):
    """The folder that pages in this process take for their workspace."""
    root = tmp_path_factory.mktemp("served")
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(root))
    return root


@pytest.fixture
def visit(served):
    """Start a session in this process, on a page with these parameters in its address."""

    def open_page(workspace, title, **parameters):
        publish(workspace, served)
        return Page(title, **parameters)

    return open_page


@pytest.fixture(scope="module")
def browser():
    """Only test_browser.py uses it, so it starts once, and Playwright's event loop ends with that file."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser, tmp_path_factory):
    """One server and one browser cache for all the tests, which change what its workspace holds."""
    root = tmp_path_factory.mktemp("workspace")
    with launched(root) as (_, url), browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield Dashboard(context.new_page(), url, root)


@pytest.fixture
def dashboard(tab):
    """Whatever a test does, no page may fail, or ask another host for anything."""
    tab.mishaps.clear()
    yield tab
    expect(tab.page.get_by_test_id("stException")).to_have_count(0, timeout=1)
    assert tab.mishaps == []
