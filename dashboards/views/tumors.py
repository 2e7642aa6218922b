"""Somatic calls and TMB of tumors without a normal, and how far to trust them."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from oncohort.analytics.charts import somatic as charts
from oncohort.analytics.models.somatic import tables
from oncohort.analytics.models.somatic.card import card
from oncohort.analytics.models.somatic.explanations import calls_of, explain
from oncohort.analytics.models.somatic.model import MODEL_NAME, STARTER_NOTICE
from oncohort.analytics.models.somatic.results import TumorResults
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.text.wording import sentence
from oncohort.dashboards import controls, elements, result_buttons
from oncohort.dashboards.results import explained, worded_table
from oncohort.dashboards.snapshot import Snapshot

_CANDIDATES = {
    "All": ("all", "all"),
    "SNVs": ("variant_type", "snv"),
    "Indels": ("variant_type", "indel"),
    "Called by PureCN": ("purecn", "called"),
}
_SAMPLE_COLUMNS = {
    "study_id": "Study",
    "sample_id": "Tumor",
    "purity": "Purity",
    "megabases": "Megabases",
    "n_candidates": "Candidates",
    "n_uncertain": "Uncertain",
    "naive_tmb_per_mb": "Naive TMB",
    "corrected_tmb_per_mb": "Corrected TMB",
    "corrected_tmb_lower": "Corrected TMB, lower",
    "corrected_tmb_upper": "Corrected TMB, upper",
    "matched_tmb_per_mb": "Matched TMB",
}


def render(snapshot: Snapshot) -> None:
    results = TumorResults(snapshot.connection)
    if results.samples.empty:
        elements.empty_state(
            "No tumor VCFs yet",
            "Add them with `oncohort add tumors SHEET --study ID`, then run `oncohort refresh`.",
        )
        return
    if results.is_starter:
        elements.notes([STARTER_NOTICE])
    if results.is_simulated:
        elements.notes(["Simulated data: these figures say nothing of real tumors."], "info")
    elements.caption(f"The somatic model: {results.status}. For research, not for treating patients.")
    views: dict[str, Callable[[TumorResults], None]] = {
        "Samples": _samples,
        "Calls": partial(_calls, snapshot),
    }
    if results.samples["is_starter_model"].notna().any():
        views["Model card"] = partial(_card, snapshot)
    if results.schemes:
        views = {"Accuracy": _accuracy, "TMB": _burden, **views}
    with controls.open_tab(views, "tumors") as view:
        view(results)
    result_buttons.python_of(snapshot, TumorResults)


def _choose_patients(results: TumorResults) -> tuple[str, str | None]:
    """The scheme, and the column of the sheet to group by if it has any."""
    first, second, *_ = st.columns(4)
    names = {tables.SCHEMES[scheme]: scheme for scheme in results.schemes}
    scheme = names[first.selectbox("Held out", list(names), **controls.kept("held_out"))]
    if not results.group_columns:
        return scheme, None
    return scheme, second.selectbox("Group by", results.group_columns, **controls.kept("group_by"))


def _accuracy(results: TumorResults) -> None:
    scheme, column = _choose_patients(results)
    st.header("Against the baselines", anchor=False)
    found = {name: tables.by_method(results, scheme, *where) for name, where in _CANDIDATES.items()}
    which = st.radio("Candidates", [name for name, rows in found.items() if not rows.empty], horizontal=True)
    worded_table("Methods", found[which])
    elements.caption(
        "No method has learned from these patients. Intervals are 95%, from resampling patients."
    )
    if results.has_curves(scheme):
        for place, metric in zip(st.columns(2), ("auc", "average_precision"), strict=True):
            with place:
                chart = charts.curve_chart(results, scheme, metric)
                elements.chart("ROC curve" if metric == "auc" else "Precision and recall", chart)
    if column:
        st.header("By group", anchor=False)
        worded_table("Groups", tables.by_group(results, scheme, f"column:{column}", sentence(column)))
    st.header("By patient", anchor=False)
    if not results.tested(scheme).empty:
        for place, metric in zip(st.columns(2), ("precision", "sensitivity"), strict=True):
            with place:
                elements.chart(sentence(metric), charts.per_patient_chart(results, scheme, metric))
    elements.grid("Patients", tables.by_group(results, scheme, "patient", "Patient"))


def _burden(results: TumorResults) -> None:
    scheme, column = _choose_patients(results)
    if results.tested(scheme).empty:
        elements.empty_state(
            "No TMB to compare", "It needs VCFs with consequences and population frequencies."
        )
        return
    left, right = st.columns(2, gap="large")
    with left:
        elements.chart("TMB concordance", charts.concordance_chart(results, scheme))
        worded_table("Concordance", tables.concordance(results, scheme))
        elements.caption(
            f"{tables.regression(results)}. Naive TMB counts every rare coding call, germline or not. "
            "The corrected TMB's interval holds "
            f"the matched TMB in {results.coverage(scheme):.0%} of these patients."
        )
    with right:
        if column is None or (audit := tables.audit(results, scheme, column)).empty:
            elements.empty_state(
                "No groups to compare",
                "Give the sheet a column such as ancestry, with three patients in each group.",
            )
        else:
            elements.chart("TMB by group", charts.audit_chart(results, scheme, column))
            worded_table("Inflation", audit)


def _samples(results: TumorResults) -> None:
    st.header("TMB per megabase", anchor=False)
    rows = results.samples.filter(list(_SAMPLE_COLUMNS)).rename(columns=_SAMPLE_COLUMNS).round(2)
    elements.grid("Tumors", rows, data=results.samples)
    elements.caption("A tumor whose VCF has no population frequencies gets no corrected TMB.")
    st.header("Alleles left after each filter", anchor=False)
    worded_table("Filters", tables.filter_steps(results))


def _calls(snapshot: Snapshot, results: TumorResults) -> None:
    left, right = st.columns(2)
    keys = {f"{row[1]} ({row[0]})": row for row in results.samples[["study_id", "sample_id"]].to_numpy()}
    calls = calls_of(
        snapshot.connection, *keys[left.selectbox("Tumor", list(keys), **controls.kept("tumor"))]
    )
    if calls.empty:
        elements.empty_state(
            "No scored candidate", f"No call has a probability. The somatic model: {results.status}."
        )
        return
    names = [_name(call) for _, call in calls.iterrows()]
    call = calls.iloc[[names.index(right.selectbox("Call", names, **controls.kept("call")))]]
    stored = find_version(snapshot.workspace, MODEL_NAME, release=snapshot.release)
    left, right = st.columns(2)
    with left:
        elements.chart("Feature importance", charts.importance_chart(results))
    with right, explained("This call cannot be explained"):
        chart = charts.explanation_chart(results, *explain(stored, call), call["probability"].iloc[0])
        elements.chart("Explanation", chart)
    verdicts = {True: "Somatic", False: "Germline"}
    if "verdict" in calls:
        predicted = {
            "Threshold": calls["threshold"].round(3),
            "Predicted": calls["verdict"].str.capitalize(),
            "Driver if somatic": calls["driver_reason"].astype("string").fillna(""),
        }
    else:
        predicted = {"Predicted": calls["is_predicted_somatic"].map(verdicts)}
        elements.caption(
            "Run `oncohort refresh` to see the threshold, and which calls are too close to tell."
        )
    shown = {
        "Call": names,
        "Probability": calls["probability"].round(3),
        **predicted,
        "By the normal": calls["is_somatic"].map(verdicts).fillna(""),
        "VAF": calls["vaf"].round(2),
        "Depth": calls["depth"],
        "Population frequency": calls["population_frequency"],
    }
    elements.grid("Calls", pd.DataFrame(shown), data=calls.drop(columns="snp_vaf_counts"))


def _card(snapshot: Snapshot, results: TumorResults) -> None:
    rows = card(find_version(snapshot.workspace, MODEL_NAME, release=snapshot.release))
    elements.table("Model card", dict(rows.items()))


def _name(call: pd.Series) -> str:
    effect = " ".join(call[["gene", "protein_change"]].dropna())
    alleles = f"{call['reference_allele'][:10]}>{call['alternate_allele'][:10]}"
    return f"{effect} {call['chromosome']}:{call['start_position']} {alleles}".strip()
