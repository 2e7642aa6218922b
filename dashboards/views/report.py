"""The saved analyses: one of them on this release, and a report of those that are chosen."""

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import report_python
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.store import (
    SavedAnalysis,
    delete_analysis,
    saved_analyses,
    unreadable_analyses,
)
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.dashboards import current_cohort, downloads, elements, result_buttons, results
from oncohort.dashboards.controls import kept
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    elements.notes(unreadable_analyses(snapshot.workspace))
    saved = saved_analyses(snapshot.workspace)
    _report(snapshot, cohort if current_cohort.saved_name() else Cohort(cohort.steps), saved)
    if saved:
        _one_analysis(snapshot, saved)
    else:
        elements.empty_state(
            "No analysis is saved yet", "Press Save above any result on the pages under Analyse."
        )


def _report(snapshot: Snapshot, cohort: Cohort, saved: dict[str, SavedAnalysis]) -> None:
    own = [name for name, each in saved.items() if each.call.cohort.steps == cohort.steps]
    with st.container(border=True, key="oc-report"):
        names = st.multiselect(
            "Analyses, in order",
            list(saved),
            placeholder="All that were saved on this cohort" if own else "None was saved on this cohort",
            select_all=False,
            **kept("analyses"),
        )
        with results.control_row():
            title = st.text_input(
                "Title", placeholder=cohort.name or "Cohort report", **kept("title")
            ).strip()
            overview = st.toggle("Start with an overview of the cohort", **kept("overview")) or None
            chosen = [saved[name] for name in names or own]
            options = {name: value for name, value in [("title", title), ("overview", overview)] if value}
            root = str(snapshot.workspace.root)
            result_buttons.python(report_python(cohort, [each.name for each in chosen], options, root))
        sections = ["Who is in the cohort", *["Overview"] * bool(overview or not chosen)]
        sections += [*(each.name for each in chosen), "Sources", "Methods"]
        elements.caption(f"The report has: {' · '.join(sections)}.")
        if problems := [problem for each in chosen if (problem := _problem(snapshot, each))]:
            elements.notes(problems)
            return

        def document() -> Document:
            # The button is clicked after this run has closed its connection.
            with open_read_only(snapshot.release.warehouse_file) as connection:
                calls = {each.name: each.call for each in chosen}
                return Exploration(connection, cohort).report(calls, title=title or None, overview=overview)

        downloads.offer_document(title or f"{cohort.name} report", document)


def _problem(snapshot: Snapshot, saved: SavedAnalysis) -> str | None:
    """A download cannot say why it failed, so each analysis is tried first, once for a release."""
    tried = st.session_state.setdefault("tried_analyses", {})
    key = snapshot.identity, saved.to_json()
    if key not in tried:
        try:
            Exploration(snapshot.connection).run(saved.call)
            tried[key] = None
        except OncohortError as error:
            tried[key] = f"Choose the analyses without “{saved.name}”, which fails on this release: {error}"
    return tried[key]


def _one_analysis(snapshot: Snapshot, saved: dict[str, SavedAnalysis]) -> None:
    st.header("Saved analyses", anchor=False)
    with results.control_row():
        each = saved[st.selectbox("Saved analysis", list(saved), **kept("analysis"))]
        with st.popover("Delete", icon=":material/delete:"):
            elements.caption(f"“{each.name}” will leave reports and the next release.")
            if st.button("Delete analysis", f"delete {each.name}", type="primary"):
                delete_analysis(each.name, snapshot.workspace)
                st.rerun()
    elements.caption(
        f"Its cohort: {each.call.cohort.name or each.call.cohort.describe()}. {each.description}"
    )
    with results.explained("This analysis fails on this release"):
        results.show(snapshot, results.run(snapshot, each.call), layout="wide")
