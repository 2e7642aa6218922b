"""The dashboard as a user starts it and clicks through it in a browser."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from oncohort.analytics.storage.workspace import Workspace
from oncohort.dashboards.app import PAGES
from tests.dashboards.workspaces import publish

LAUNCH = [sys.executable, "-m", "oncohort.dashboards.launch"]


@contextmanager
def launched(root, options=("--no-browser",), **environment):
    """A server on a free port, with the address that it printed."""
    environment = os.environ | {"ONCOHORT_WORKSPACE": str(root)} | environment
    command = [*LAUNCH, "--port", "0", *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


class Dashboard:
    def __init__(self, page, url, root):
        self.page, self.url, self.root = page, url, root
        self.main = page.get_by_test_id("stMainBlockContainer")
        self.charts = page.get_by_test_id("stVegaLiteChart")
        self.workspace = Workspace(root)
        self.mishaps = []
        page.on("pageerror", self.mishaps.append)
        page.on("request", self._note_if_foreign)

    def _note_if_foreign(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.mishaps.append(request.url)

    def open(self, workspace, title, **parameters):
        """Start a new session on a page, with these parameters in its address."""
        publish(workspace, self.root)
        path = "" if title == "Overview" else title.lower()
        self.follow(f"{self.url}/{path}?{urlencode(parameters, doseq=True)}", title)

    def follow(self, link, title):
        self.page.goto(link)
        self._wait_for(title)

    def go_to(self, title):
        if group := next(group for group, pages in PAGES.items() if title in [name for name, *_ in pages]):
            self.page.get_by_test_id("stTopNavSection").filter(has_text=group).filter(visible=True).click()
        link = self.page.get_by_test_id("stTopNavDropdownLink" if group else "stTopNavLink")
        link.filter(has_text=title).filter(visible=True).click()
        self._wait_for(title)

    def _wait_for(self, title):
        expect(self.main.get_by_role("heading", level=1)).to_have_text(title)
        self._wait_until_idle()

    def _wait_until_idle(self):
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    def _settled(self, control):
        """During a redraw the old control and the new one are both there."""
        self._wait_until_idle()
        expect(control).to_have_count(1)
        return control

    def choose(self, label, option):
        name = re.compile(rf"(^|\. ){re.escape(label)}$")
        box = self._settled(self.page.get_by_role("combobox", name=name))
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        box.blur()

    def press(self, name):
        button = self.page.get_by_role("button", name=re.compile(rf"(^|icon ){re.escape(name)}$"))
        self._settled(button).click()

    def box(self, label):
        return self._settled(self.page.get_by_label(label, exact=True))

    def type(self, label, text):
        box = self.box(label)
        box.fill(text)
        box.press("Control+Enter" if box.evaluate("box => box.type") == "textarea" else "Enter")

    def save_cohort(self, name):
        self.press("Save")
        self.type("Name", name)
        expect(self.page.get_by_role("combobox", name="Cohort", exact=True)).to_have_value(name)

    def bar(self, chart, label):
        bars = self.main.get_by_role("region", name=chart, exact=True).get_by_role("button")
        return bars.filter(has=self.page.get_by_text(label, exact=True))

    def download(self, name, kind):
        """The bytes behind a button of the chart or table whose file name holds this text."""
        self._wait_until_idle()
        row = self.main.locator(f"[class*='st-key-oc-downloads-'][class*='{name}']")
        with self.page.expect_download() as started:
            row.get_by_role("button", name=kind, exact=True).filter(visible=True).first.click()
        return started.value.path().read_bytes()

    def shows(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)

    def has_row(self, table, *cells):
        """The named table has a row with these cells, in this order."""
        pattern = re.compile(".*".join(re.escape(str(cell)) for cell in cells))
        rows = self.main.get_by_role("table", name=table, exact=True).get_by_role("row")
        expect(rows.filter(has_text=pattern).first).to_be_visible()
