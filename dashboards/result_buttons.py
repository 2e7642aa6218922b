"""What can be done with any result: read its Python, download it whole, and save it by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import reading_python
from oncohort.analytics.exploration.result import Result
from oncohort.analytics.storage.named_files import LONGEST_NAME
from oncohort.dashboards import downloads, elements
from oncohort.dashboards.snapshot import Snapshot


def show(snapshot: Snapshot, result: Result) -> None:
    if result.call is None:
        return
    with st.container(horizontal=True, width="content", gap="xsmall"):
        python(result.call.python(str(snapshot.workspace.root)))
        with st.popover("Download", icon=":material/download:"):
            elements.caption("The whole result, with its warnings and methods.")
            makers = {kind: partial(result.render, f".{kind.lower()}") for kind in ("DOCX", "HTML", "XLSX")}
            downloads.offer(f"{result.title} with methods", **makers)
        with st.popover("Save", icon=":material/save:"):
            _save_form(result)


def python(program: str) -> None:
    with st.popover("Python", icon=":material/code:"):
        st.code(program, language="python", wrap_lines=True, width=640)


def python_of(snapshot: Snapshot, read: Callable[..., Any], *arguments: Any) -> None:
    """For a page that lays out `read(connection, *arguments)`."""
    python_of_page(reading_python(read, arguments, str(snapshot.workspace.root)))


def python_of_page(program: str) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        python(program)


def _save_form(result: Result) -> None:
    # A form keeps what was typed, so each title has a form of its own.
    with st.form(f"save {result.title}", border=False, width=420):
        name = st.text_input("Analysis name", result.title[:LONGEST_NAME], max_chars=LONGEST_NAME)
        description = st.text_input("Description (optional)")
        overwrite = st.checkbox("Replace a saved analysis of this name")
        if not st.form_submit_button("Save analysis", type="primary"):
            return
    try:
        saved = result.save_as(name, description, overwrite=overwrite)
    except OncohortError as error:
        elements.notes([str(error)])
    else:
        elements.notes([f"Saved as “{saved.name}”. The Report page can now include it."], "good")
