"""The dashboard run in this process by Streamlit's AppTest, for what a page says."""

from importlib.util import find_spec

from bs4 import BeautifulSoup
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash


class Page:
    """One visitor's session, on the workspace in ONCOHORT_WORKSPACE. No run may raise."""

    def __init__(self, path, **parameters):
        self.app = AppTest.from_file(find_spec("oncohort.dashboards.app").origin, default_timeout=120)
        self.app.query_params.update(parameters)
        self.go_to(path)

    def go_to(self, path):
        # AppTest.switch_page knows only pages that are files.
        self.app._page_hash = calc_hash(path.lower())
        self.run()
        assert self.app.title[0].value.lower() == path.lower()

    def run(self):
        self.app.run()
        assert not self.app.exception, "\n".join(
            [self.app.exception[0].value, *self.app.exception[0].stack_trace]
        )

    @property
    def html(self):
        return BeautifulSoup("".join(element.value for element in self.app.main.get("html")), "html.parser")
