"""The dashboard run in this process by Streamlit's AppTest, for what a page says."""

import re
import sys
from importlib.util import find_spec
from unittest.mock import patch
from xml.etree import ElementTree

import streamlit as st
from bs4 import BeautifulSoup
from pytest import MonkeyPatch
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Widget
from streamlit.util import calc_hash


def svg_text(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


class Page:
    """One visitor's session, on the workspace in ONCOHORT_WORKSPACE."""

    #: Sessions share Streamlit's search for installed components, which takes longer than a page.
    components = None

    def __init__(self, path, **parameters):
        self.app = AppTest.from_file(find_spec("oncohort.dashboards.app").origin, default_timeout=120)
        self.app._bidi_component_manager = Page.components
        self.app.query_params.update(parameters)
        self.go_to(path)
        Page.components = self.app._bidi_component_manager

    def go_to(self, path):
        # AppTest.switch_page knows only pages that are files.
        self.app._page_hash = calc_hash(path.lower())
        self.path = path
        self.run()
        assert self.app.title[0].value.lower() == path.lower()

    def reopened(self, **parameters):
        """A new session, from this one's address."""
        return Page(self.path, **self.app.query_params | parameters)

    def run(self):
        """No run may fail, or send the browser to fetch anything."""
        with (
            patch.object(st, "download_button", wraps=st.download_button) as button,
            MonkeyPatch.context() as undo,
        ):
            # Streamlit leaves its script as __main__, which a later test's worker processes would import.
            undo.setitem(sys.modules, "__main__", sys.modules["__main__"])
            self.app.run()
        for failure in self.app.exception:
            raise AssertionError("\n".join([failure.value, *failure.stack_trace]))
        self._downloads = [(call.kwargs.get("file_name", ""), call.args[1]) for call in button.call_args_list]
        self.html = BeautifulSoup("".join(part.value for part in self.app.main.get("html")), "html.parser")
        assert not self.html.select("[src], link")
        assert not [chart for chart in self.charts if '"url":' in chart.proto.spec]

    @property
    def charts(self):
        return self.app.get("vega_lite_chart")

    def control(self, label):
        (control,) = (
            part for part in self.app if isinstance(part, Widget) and getattr(part, "label", "") == label
        )
        return control

    def choose(self, label, option):
        control = self.control(label)
        assert option in control.options
        control.select(option)
        self.run()

    def type(self, label, value):
        self.control(label).set_value(value)
        self.run()

    def press(self, label, **form):
        """With these values in the controls of the button's form, by label."""
        for name, value in form.items():
            self.control(name).set_value(value)
        self.control(label).click()
        self.run()

    @property
    def text(self):
        written = [part.value for kind in ["header", "subheader", "code"] for part in self.app.get(kind)]
        return " ".join([self.html.get_text(), *written])

    def shows(self, *texts):
        assert [text for text in texts if text not in self.text] == [], self.text

    def has_row(self, table, *cells):
        """The named table has a row with these cells, in this order."""
        pattern = ".*".join(re.escape(str(cell)) for cell in cells)
        rows = [row.get_text() for row in self.html.select(f'table[aria-label="{table}"] tr')]
        assert any(re.search(pattern, row) for row in rows), rows

    def download(self, name, kind):
        """What is behind a button of the chart or table whose file name holds this text."""
        return next(make for file, make in self._downloads if name in file and file.endswith(kind.lower()))()

    def drawn(self):
        """Draw every chart, and give their text."""
        return " ".join(svg_text(make()) for file, make in self._downloads if file.endswith(".svg"))
