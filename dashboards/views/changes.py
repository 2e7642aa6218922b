"""What moved between two releases."""

from typing import Any

import duckdb
import pandas as pd
import streamlit as st

from oncohort.analytics.changes import worded
from oncohort.analytics.changes.difference import Difference, compare_releases
from oncohort.analytics.changes.values import MOST_LISTED
from oncohort.analytics.exploration.calls import python_program
from oncohort.analytics.exploration.store import saved_analyses
from oncohort.analytics.storage.releases import find_release, kept_releases
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import some_of
from oncohort.dashboards import controls, elements, result_buttons, results
from oncohort.dashboards.snapshot import Snapshot

_CURRENT = "The current release"


def render(snapshot: Snapshot) -> None:
    before, after = _chosen_releases(snapshot)
    found = snapshot.remembered(_compare, snapshot.workspace, before, after)
    elements.caption(" ".join([worded.heading(found), *worded.notes(found)]))
    _headline(found)

    st.subheader("Saved analyses", anchor=False)
    if after is None:
        _waiting(snapshot, found)
    if found.analyses.empty:
        elements.caption(
            'None is published here. Save one on its page, or with `result.save_as("A name")`, '
            "and every refresh keeps it up to date."
        )
    for analysis in found.analyses.to_dict("records"):
        _analysis(found, analysis)

    _section("Patients", worded.studies_table(found), "No study changed.")
    if found.before and len(found.patients):
        with st.expander("Each patient's changes"):
            if len(found.patients) == MOST_LISTED:
                elements.caption(f"Only the first {MOST_LISTED:,} are listed.")
            elements.grid("Each patient's changes", found.patients)
    _section("Fields", worded.fields_table(found), "No patient of both releases has a new value.")
    _section("Predictions", worded.predictions_table(found), "No prediction moved.")
    result_buttons.python_of_page(_python(snapshot.workspace, before, after))


def _python(workspace: Workspace, before: str | None, after: str | None) -> str:
    earlier = "find_release(workspace, {})" if before else "{}"
    return python_program(
        {(each.__module__, each.__name__) for each in (Workspace, compare_releases, find_release)},
        "workspace = Workspace.locate({})\n"
        f"before = {earlier}\n"
        "result = compare_releases(before, find_release(workspace, {}))",
        str(workspace.root),
        before,
        after,
    )


def _chosen_releases(snapshot: Snapshot) -> tuple[str | None, str | None]:
    """The two IDs. The first is None if no earlier one is kept, and the second for the current release."""
    current = snapshot.release.release_id
    ids = sorted(
        {current, *(release.release_id for release in kept_releases(snapshot.workspace))}, reverse=True
    )
    if len(ids) == 1:
        return None, None
    before, after = results.control_row().columns(2)
    # Not by its ID, so that an open page moves on with a refresh.
    chosen = after.selectbox("Later release", [_CURRENT, *ids[1:-1]], **controls.kept("to_release"))
    later = None if chosen == _CURRENT else chosen
    earlier = [name for name in ids if name < (later or current)]
    return before.selectbox("Earlier release", earlier, **controls.kept("from_release")), later


def _compare(
    _: duckdb.DuckDBPyConnection, workspace: Workspace, before: str | None, after: str | None
) -> Difference:
    return compare_releases(
        find_release(workspace, before) if before else None, find_release(workspace, after)
    )


def _headline(found: Difference) -> None:
    added, removed = (
        sum(change["patients"].get(verb, 0) for change in found.studies.values())
        for verb in ("added", "removed")
    )
    n_values = found.fields[["n_changed", "n_gained", "n_lost"]].to_numpy().sum()
    n_moved = (found.estimates["state"] == "moved").sum() if len(found.estimates) else 0
    elements.figures(
        ("Patients added", f"{added:,}", f"and {removed:,} removed"),
        ("Values changed", f"{n_values:,}", "in fields and endpoints"),
        ("Predictions moved", f"{found.predictions['n_moved'].sum():,}", "of patients in both releases"),
        ("Estimates moved", f"{n_moved:,}", f"of {len(found.estimates):,} in saved analyses"),
    )


def _waiting(snapshot: Snapshot, found: Difference) -> None:
    published = {row["analysis"] for row in found.analyses.to_dict("records") if row["state"] != "removed"}
    if waiting := [name for name in saved_analyses(snapshot.workspace) if name not in published]:
        elements.notes([f"Saved since this release, and published by the next: {some_of(waiting)}."], "info")


def _analysis(found: Difference, analysis: dict[Any, Any]) -> None:
    name, state, summary = (
        analysis["analysis"],
        worded.STATES[analysis["state"]],
        worded.analysis_summary(analysis),
    )
    with st.container(border=True):
        has_failed = analysis["state"] == "failed"
        elements.lead(name, f"{state}." if has_failed else f"{state}. {summary}")
        elements.notes([summary] if has_failed else [])
        table, rest = worded.estimates_table(found, name)
        if len(table):
            every = found.estimates[found.estimates["analysis"] == name]
            elements.table(name, dict(table.items()), numeric=list(table)[1:], data=every)
        if rest:
            elements.caption(f"{rest} The CSV file has them all.")
        if pd.notna(analysis["warnings"]):
            elements.notes(analysis["warnings"].splitlines())


def _section(title: str, rows: pd.DataFrame, if_empty: str) -> None:
    st.subheader(title, anchor=False)
    if rows.empty:
        elements.caption(if_empty)
        return
    numeric = [name for name in rows if pd.api.types.is_numeric_dtype(rows[name]) or name.endswith(" move")]
    elements.table(title, dict(rows.head(results.MOST_ROWS).items()), numeric=numeric, data=rows)
    if len(rows) > results.MOST_ROWS:
        elements.caption(f"The first {results.MOST_ROWS} of {len(rows):,} rows. The CSV file has them all.")
