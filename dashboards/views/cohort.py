"""Building a cohort: its filters, what it is made of, who is in it, and its SQL."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import duckdb
import pandas as pd
import streamlit as st

from oncohort.analytics.cohorts import Cohort, Filter, choices
from oncohort.analytics.cohorts.definition import PERSON_RULE
from oncohort.analytics.cohorts.fields import FIELDS, value_label
from oncohort.analytics.cohorts.store import unreadable_cohorts
from oncohort.analytics.cohorts.summary import DEFAULT_CHARTS, GENES, CohortSummary, summarize_cohort
from oncohort.analytics.exploration.calls import cohort_python
from oncohort.analytics.reports.cohort import cohort_report
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.text.wording import counted
from oncohort.dashboards import controls, current_cohort, downloads, elements, result_buttons
from oncohort.dashboards.cohort import bars, builder, double_clicks, saving, steps, unmatched
from oncohort.dashboards.snapshot import Snapshot

MOST_LISTED = 2000
#: Each row's link holds the cohort, so one with a long address lists fewer rows.
_MOST_LINK_CHARACTERS = 4_000_000
_LISTED = ["cancer_type", "histology", "sex", "age_years", "smoking", "tmb_per_mb", "durable_benefit"]


def render(snapshot: Snapshot) -> None:
    st.html(Path(bars.__file__).with_name("style.css"))
    double_clicks.count_once()
    box, words, actions = st.columns([30, 41, 29], vertical_alignment="bottom")
    with box:
        cohort = current_cohort.choose(snapshot)
    with actions, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        _report_button(snapshot, cohort)
        saving.buttons(snapshot.workspace, cohort)
    filters, content = st.columns([30, 70])
    with content:
        cautions = st.container()
        charts, persons, sql = st.tabs(["Charts", "Persons", "SQL"], **controls.kept("show"))
    with charts:
        cards = st.container()
        more, download = st.columns(2)
    with more:
        summary = snapshot.remembered(summarize_cohort, cohort, (*_more_charts(snapshot), *DEFAULT_CHARTS))
    with words:
        _headline(cohort, summary)
    with filters:
        with st.container(border=True):
            steps.show(snapshot, cohort, summary.is_simulated)
        with st.container(border=True):
            builder.show(snapshot, cohort)
    with cautions:
        elements.notes([*unreadable_cohorts(snapshot.workspace), *summary.warnings])
        unmatched.of_cohort(snapshot, cohort)
    if sql.open:
        with sql:
            elements.caption(f"{PERSON_RULE} This query gives those records, in any DuckDB client.")
            evaluated = cohort.evaluated(snapshot.connection)
            st.code(evaluated.sql(), language="sql", wrap_lines=True)
            downloads.offer(cohort.name or "Cohort", SQL=evaluated.sql)
            result_buttons.python(cohort_python(cohort, str(snapshot.workspace.root)))
    elif not summary.n_persons:
        with cards if charts.open else persons:
            elements.empty_state("Nobody is in this cohort", "Remove or negate the filter that left nobody.")
    elif persons.open:
        with persons:
            _persons(snapshot, cohort, summary.n_persons)
    else:
        with cards:
            bars.show(summary, cohort, on_click=lambda clicked: _toggle(snapshot, clicked))
            elements.caption(f"Click a bar to filter on it. {PERSON_RULE}")
        with download:
            bars.offer_downloads(summary)


def _report_button(snapshot: Snapshot, cohort: Cohort) -> None:
    def report() -> Document:
        with open_read_only(snapshot.release.warehouse_file) as connection:
            return cohort_report(connection, cohort)

    with st.popover("Report", icon=":material/description:"):
        downloads.offer_document("Cohort report", report)


def _headline(cohort: Cohort, summary: CohortSummary) -> None:
    notes = [
        f"from {counted(len(summary.n_by_study), 'study', 'studies')}",
        "simulated data" if summary.is_simulated else "",
        cohort.description,
    ]
    elements.lead(counted(summary.n_persons, "person"), " · ".join(filter(None, notes)))


def _more_charts(snapshot: Snapshot) -> list[str]:
    fields = {name: FIELDS[name].label for name in snapshot.remembered(choices.fields) if name in FIELDS}
    own = snapshot.remembered(choices.attributes)
    labels = {name: label for name, label in fields.items() if name not in DEFAULT_CHARTS} | {
        name: f"{label}, as recorded" for name, (label, _) in own.items() if name not in {*FIELDS, GENES}
    }
    return st.multiselect(
        "More charts",
        list(labels),
        format_func=labels.__getitem__,
        placeholder="Any field or attribute",
        select_all=False,
        **controls.kept("charts"),
    )


def _toggle(snapshot: Snapshot, clicked: Filter) -> None:
    cohort = current_cohort.get(snapshot)[0]
    others = tuple(step for step in cohort.steps if step != clicked)
    current_cohort.change(replace(cohort, steps=others) if clicked in cohort.steps else cohort.where(clicked))


def _persons(snapshot: Snapshot, cohort: Cohort, n_persons: int) -> None:
    n_listed = min(MOST_LISTED, _MOST_LINK_CHARACTERS // (len(current_cohort.address()) + 1))
    members = snapshot.remembered(_first_members, cohort).head(n_listed)
    rows = pd.DataFrame({"Patient": members["patient_id"], "Study": members["study_id"]})
    for name in _LISTED:
        texts = members[name].astype("string").str.lower() if name == "durable_benefit" else members[name]
        is_number = FIELDS[name].is_number
        rows[FIELDS[name].label] = (
            texts.round(1) if is_number else [None if pd.isna(v) else value_label(name, v) for v in texts]
        )
    address = {current_cohort.PARAMETER: current_cohort.address()}
    names = members["study_id"] + ":" + members["patient_id"]
    rows.insert(0, "Page", [f"patient?{urlencode(address | {'patient': name})}" for name in names])

    def everyone() -> pd.DataFrame:
        with open_read_only(snapshot.release.warehouse_file) as connection:
            return cohort.members(connection)

    link = st.column_config.LinkColumn(display_text="Open")
    with st.container(gap=None):
        st.dataframe(rows, hide_index=True, placeholder="", height=600, column_config={"Page": link})
        downloads.offer_table(cohort.name or "Persons", everyone)
    first = f"The first {n_listed:,} are listed. " if n_persons > n_listed else ""
    elements.caption(f"{first}The CSV file has every person and every curated field.")


def _first_members(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> pd.DataFrame:
    return cohort.members(connection, MOST_LISTED)
