"""Saving and deleting the current cohort."""

from dataclasses import replace

import streamlit as st

from oncohort.analytics.cohorts import Cohort, delete_cohort, save_cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.named_files import LONGEST_NAME
from oncohort.analytics.storage.workspace import Workspace
from oncohort.dashboards import current_cohort, elements


def buttons(workspace: Workspace, cohort: Cohort) -> None:
    is_saved = bool(current_cohort.saved_name() and cohort.name)
    if st.button("Save as" if is_saved else "Save", icon=":material/save:", disabled=not cohort.steps):
        _save_dialog(workspace, cohort)
    if is_saved and st.button("Delete", icon=":material/delete:"):
        _delete_dialog(workspace, cohort)


@st.dialog("Save this cohort")
def _save_dialog(workspace: Workspace, cohort: Cohort) -> None:
    original = current_cohort.original()
    with st.form("save", border=False):
        name = st.text_input("Name", original.name, max_chars=LONGEST_NAME)
        description = st.text_input("Description (optional)", original.description)
        overwrite = st.checkbox("Replace a saved cohort of this name")
        if not st.form_submit_button("Save cohort", type="primary"):
            return
    try:
        saved = save_cohort(
            replace(cohort, name=name, description=description), workspace, overwrite=overwrite
        )
    except OncohortError as error:
        elements.notes([str(error)])
        return
    current_cohort.open_saved(saved.name)
    st.rerun()


@st.dialog("Delete this saved cohort?")
def _delete_dialog(workspace: Workspace, cohort: Cohort) -> None:
    elements.caption(
        f"Links to “{cohort.name}” and models trained on it will stop working. Its filters stay open."
    )
    if not st.button("Delete cohort", type="primary"):
        return
    try:
        delete_cohort(cohort.name, workspace)
    except OncohortError as error:
        elements.notes([str(error)])
        return
    current_cohort.change(cohort)
    st.rerun()
