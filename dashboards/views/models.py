"""What each model learned, and how it does on persons it has not seen."""

import pandas as pd
import streamlit as st

from oncohort.analytics.charts import network_chart, roc_chart
from oncohort.analytics.model_results import ModelResults, model_exclusions, model_results, model_status
from oncohort.analytics.wording import moment, plain, sentence, with_interval
from oncohort.dashboards import controls, elements
from oncohort.dashboards.elements import Captioned, Columns
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot) -> None:
    status = model_status(snapshot.connection)
    if snapshot.studies.empty:
        elements.no_studies()
        return
    if status.empty:
        elements.empty_state("No models", "Name one in `oncohort.toml`, then run `oncohort refresh`.")
        return

    choice, notice = st.columns([1, 3], vertical_alignment="bottom")
    model = choice.selectbox("Model", list(status.index), **controls.kept("model"))
    with notice:
        elements.notes(["For research only. These models are not validated for treating patients."], "info")
    if status["is_trained"][model]:
        _results(snapshot, model_results(snapshot.connection, model))
    else:
        elements.empty_state(
            f"{model} is not trained",
            f"{sentence(status['detail'][model])}. "
            "Add studies with such patients, then run `oncohort refresh`.",
        )
    _exclusions(snapshot, model)


def _results(snapshot: Snapshot, results: ModelResults) -> None:
    elements.notes([f"{sentence(results.warning)}."] if results.warning else [])
    _headline(results)
    left, right = st.columns(2)
    if not results.edges.empty:
        left.container(border=True).altair_chart(network_chart(results), width="stretch")
    right.container(border=True).altair_chart(roc_chart(results), width="stretch")

    st.header("Against single biomarkers", anchor=False)
    elements.caption("Each row compares on the same held-out persons. An AUC of 0.5 is chance.")
    _comparisons(snapshot, results, "cross_validation")

    st.header("Each study left out in turn", anchor=False)
    if results.comparisons("leave_study_out").empty:
        elements.caption("No study can be left out: that needs another, independent one to learn from.")
    else:
        elements.caption("The model learns from the other studies alone: the closer guide to a new cohort.")
        _comparisons(snapshot, results, "leave_study_out")


def _headline(results: ModelResults) -> None:
    auc, brier = results.cross_validated("auc"), results.cross_validated("brier")
    elements.figures(
        ("Cross-validated AUC", f"{auc.value:.2f}", f"95% CI {auc.lower:.2f} to {auc.upper:.2f}"),
        (
            "Brier score (lower is better)",
            f"{brier.value:.3f}",
            f"95% CI {brier.lower:.3f} to {brier.upper:.3f}",
        ),
        (
            "Simulated persons" if results.is_simulated else "Persons",
            f"{results.n_persons:,}",
            f"{results.n_positive:,} with {plain(results.outcome).lower()}",
        ),
        (plain(results.kind), f"Version {results.version}", f"trained {moment(results.trained_at)}"),
    )


def _comparisons(snapshot: Snapshot, results: ModelResults, scheme: str) -> None:
    rows = results.comparisons(scheme)
    pooled = "All simulated studies" if results.is_simulated else "All studies"
    cohorts = rows["cohort"].map(lambda cohort: pooled if cohort == "all" else snapshot.study_label(cohort))
    who = ["Everyone" if pd.isna(name) else f"Those with {plain(name)}" for name in rows["baseline"]]
    figures = {
        "Persons": rows["n_patients"],
        f"With {plain(results.outcome).lower()}": rows["n_positive"],
        "Model's AUC (95% CI)": map(
            with_interval, rows["model_auc"], rows["model_lower"], rows["model_upper"]
        ),
        "Biomarker's AUC (95% CI)": map(with_interval, rows["auc"], rows["lower"], rows["upper"]),
    }
    columns: Columns = {
        "Tested on": cohorts.mask(cohorts.duplicated()),
        "Among": map(Captioned, who, rows["warning"]),
        **figures,
    }
    elements.table(plain(scheme), columns, numeric=figures)


def _exclusions(snapshot: Snapshot, model: str) -> None:
    excluded = model_exclusions(snapshot.connection, model)
    st.header("Patients not learned from", anchor=False)
    if excluded.empty:
        elements.caption("None: every patient in the warehouse is eligible.")
        return
    studies = excluded["study_id"].map(snapshot.study_label)
    columns: Columns = {
        "Study": studies.mask(studies.duplicated()),
        "Reason": excluded["reason"].map(sentence),
        "Patients": excluded["n_patients"],
    }
    elements.table("Patients not learned from", columns, numeric=["Patients"])
