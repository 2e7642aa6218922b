"""The survival page's curves, with their medians, tests, rates and restricted means."""

from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.result import NobodyLeft
from oncohort.analytics.survival import SurvivalAnalysis, tables
from oncohort.analytics.survival.significance import ChiSquare
from oncohort.analytics.text.wording import p_value, small_p
from oncohort.dashboards import elements, results, variable_controls
from oncohort.dashboards.controls import kept
from oncohort.dashboards.elements import Captioned
from oncohort.dashboards.figure_controls import choose_figure
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = chosen | {"figure": choose_figure()}
    try:
        result = results.compute(snapshot, cohort, Exploration.survival, **chosen)
    except NobodyLeft:
        unsplit = chosen | {"by": None, "best_cut": False}
        result = results.compute(snapshot, cohort, Exploration.survival, **unsplit)
        elements.notes(["Nobody here has a value for this split, so the cohort is shown whole."])
    analysis = result.analysis
    places = results.show(
        snapshot,
        result,
        chart=("Survival curves", result.curves_chart),
        chart_data=analysis.steps(),
        table="Hazard ratios" if result.adjusted else None,
    )
    with places.under_chart:
        _medians(analysis)
        elements.caption(tables.follow_up_sentence(analysis))
        _pairwise_tests(analysis)
    with places.aside:
        _tests(analysis)
    _at_fixed_times(analysis)


def _medians(analysis: SurvivalAnalysis) -> None:
    rows = tables.median_table(analysis)
    parts = rows.iloc[:, -1].str.removesuffix(")").str.partition(" (").to_numpy()
    rows[rows.columns[-1]] = [Captioned(median, interval or "no interval") for median, _, interval in parts]
    results.worded_table("Groups", rows, analysis.summary())


def _tests(analysis: SurvivalAnalysis) -> None:
    if analysis.split is None:
        return
    if analysis.log_rank is None:
        why = "everyone is in one group" if len(analysis.curves) == 1 else "no event tells the groups apart"
        elements.notes(
            [f"There is no log-rank test, as {why}. Choose another split, or a wider cohort."], "info"
        )
        return
    tests, suffix = {}, ", uncorrected" if analysis.cutpoint else ""
    if best := analysis.cutpoint:
        tests["Corrected for the search"] = Captioned(
            p_value(best.corrected_p), f"best of {best.n_cuts_tried} cuts"
        )
    tests[f"All persons together{suffix}"] = _result(analysis.log_rank)
    if analysis.log_rank_by_study:
        tests[f"Stratified by study{suffix}"] = _result(analysis.log_rank_by_study)
    elements.table("Log-rank tests", {"Log-rank test": tests, "Result": tests.values()}, numeric=["Result"])


def _pairwise_tests(analysis: SurvivalAnalysis) -> None:
    if analysis.log_rank is None or len(analysis.curves) < 3:
        return
    pairs = analysis.pairwise_log_rank
    rows = {
        "Log-rank test of": pairs["group"],
        "Against": pairs["reference"],
        "p": pairs["p_value"].map(small_p),
        "q": pairs["q_value"].map(small_p),
    }
    elements.table("Pairwise tests", rows, numeric=["p", "q"], data=pairs)


def _result(test: ChiSquare) -> Captioned:
    return Captioned(p_value(test.p), f"χ² = {test.chi_square:.2f} on {test.degrees_of_freedom} df")


def _at_fixed_times(analysis: SurvivalAnalysis) -> None:
    st.header("Rates and restricted means", anchor=False)
    with results.explained("These times cannot be used"):
        with results.control_row():
            months = variable_controls.numbers("Rates at (months)", "6, 12, 24", **kept("rates"))
            horizon = st.number_input("Mean up to (months)", 0.1, 1200.0, 12.0, 1.0, "%g", **kept("horizon"))
        results.worded_table("Rates", tables.rate_table(analysis, months), analysis.rates(months))
        means = tables.restricted_mean_table(analysis, horizon)
        results.worded_table("Restricted means", means, analysis.restricted_means(horizon))
