"""Kaplan-Meier curves for chosen studies, split by a gene, a clinical field or a prediction."""

import math

import streamlit as st

from oncohort.analytics.charts import survival_chart
from oncohort.analytics.models.metrics import Estimate
from oncohort.analytics.survival import LogRank, SurvivalAnalysis, analyze_survival, choices
from oncohort.analytics.wording import months_reached, p_value, plain
from oncohort.dashboards import controls, elements
from oncohort.dashboards.elements import Captioned, Columns
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot) -> None:
    if snapshot.studies.empty:
        elements.no_studies()
        return
    studies = controls.choose_studies(snapshot)
    if not studies and choices.comparable_studies(snapshot.connection):
        elements.empty_state("No study is chosen", "Choose one or more studies above.")
        return
    endpoints = choices.endpoints(snapshot.connection, studies)
    if not endpoints:
        elements.empty_state(
            "No survival data",
            "Choose or add a study that has follow-up times and statuses. "
            "If one was refused, the data issues on the Studies page say why.",
        )
        return

    endpoint_box, kind_box, choice_box = st.columns([3, 3, 4])
    endpoint = endpoint_box.selectbox("Endpoint", endpoints, format_func=plain, **controls.kept("endpoint"))
    split = controls.choose_split(snapshot, studies, kind_box, choice_box)
    analysis = analyze_survival(snapshot.connection, endpoint, studies=studies, split=split)

    figure, numbers = st.columns([5, 3], gap="medium")
    with figure:
        _figure(analysis)
    with numbers:
        elements.notes(analysis.warnings)
        if analysis.curves:
            _groups(analysis)
            _tests(analysis)
        _who_is_counted(analysis)


def _figure(analysis: SurvivalAnalysis) -> None:
    if not analysis.curves:
        elements.empty_state(
            "Nobody is left to draw",
            "No person in these studies has both this endpoint and a value to split by. "
            "Choose another split, or more studies.",
        )
        return
    with st.container(border=True):
        chart = st.container()
        intervals = st.toggle("95% confidence bands", value=True, **controls.kept("bands"))
        chart.altair_chart(survival_chart(analysis, intervals=intervals), width="stretch")
    elements.caption(
        "Kaplan-Meier estimates with log-log intervals; a tick marks a censored person. "
        f"{analysis.split_method}"
    )


def _groups(analysis: SurvivalAnalysis) -> None:
    summary = analysis.summary()
    figures: Columns = {
        "Persons": summary["n_persons"],
        "Events": summary["n_events"],
        "Median months (95%\N{NO-BREAK SPACE}CI)": [
            _median(curve.median) for curve in analysis.curves.values()
        ],
    }
    elements.table("Groups", {"Group": summary["group"], **figures}, numeric=figures)


def _median(median: Estimate) -> Captioned:
    value, lower, upper = map(months_reached, median)
    return Captioned(value, "no interval" if math.isnan(median.lower) else f"{lower} to {upper}")


def _tests(analysis: SurvivalAnalysis) -> None:
    if analysis.split_title is None:
        return
    if analysis.log_rank is None:
        why = "everyone is in one group" if len(analysis.curves) == 1 else "no event tells the groups apart"
        elements.notes(
            [f"There is no log-rank test, as {why}. Choose another split, or more studies."], "info"
        )
        return
    tests = {"All persons together": analysis.log_rank}
    if analysis.log_rank_by_study:
        tests["Stratified by study"] = analysis.log_rank_by_study
    elements.table(
        "Log-rank tests", {"Log-rank test": tests, "Result": map(_result, tests.values())}, numeric=["Result"]
    )


def _result(test: LogRank) -> Captioned:
    return Captioned(p_value(test.p), f"χ² = {test.chi_square:.2f} on {test.degrees_of_freedom} df")


def _who_is_counted(analysis: SurvivalAnalysis) -> None:
    n_persons = len(analysis.persons)
    steps = {
        "Patient records in these studies": n_persons + sum(analysis.exclusions.values()),
        **{reason: -n for reason, n in analysis.exclusions.items()},
        "Persons on the curves": n_persons,
    }
    elements.table("Who is counted", {"Who is counted": steps, "Number": steps.values()}, numeric=["Number"])
