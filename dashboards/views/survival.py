"""Survival of the current cohort: its curves, a Cox model, a screen of all genes, and a swimmer plot."""

from typing import Any

import streamlit as st

from oncohort.analytics.charts.swimmer import MOST_LANES
from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.survival.screen import MIN_MUTATED
from oncohort.analytics.text.wording import p_value, plain
from oncohort.analytics.variables import ByField, choices
from oncohort.dashboards import current_cohort, elements, results, variable_controls, variable_maker
from oncohort.dashboards.clock_controls import choose_clock
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.snapshot import Snapshot
from oncohort.dashboards.views import survival_curves

_BEST = "The best cutpoint"


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    endpoints = snapshot.remembered(choices.endpoints, cohort)
    if not endpoints:
        elements.empty_state(
            "No survival data",
            "Choose a cohort, or add a study, that has follow-up times and statuses. "
            "If one was refused, the data issues say why.",
        )
        return
    with results.explained("These choices cannot be analysed"):
        with results.control_row():
            endpoint = st.selectbox("Endpoint", endpoints, format_func=plain, **kept("endpoint"))
            by, cut = variable_controls.choose_groups(snapshot, more_cuts=[_BEST])
            clock = choose_clock(snapshot)
            variable_maker.popover(snapshot, cohort)
        views = {
            "Curves": survival_curves.render,
            "Cox model": _cox_model,
            "Gene screen": _gene_screen,
            "Swimmer plot": _swimmer,
        }
        with open_tab(views, "survival") as view, results.explained("Nothing to show"):
            view(snapshot, cohort, {"endpoint": endpoint, "by": by, "best_cut": cut == _BEST, **clock})


def _cox_model(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    with results.control_row():
        adjust = variable_controls.choose_variables(snapshot, "Adjust for", "adjust", max_selections=20)
        # Study cannot be both a term and the strata.
        is_term = any(isinstance(v, ByField) and v.column == "study_id" for v in [chosen["by"], *adjust])
        stratify = not is_term and st.toggle("Stratify by study", value=True, **kept("strata"))
    if not (chosen["by"] or adjust):
        elements.empty_state("No Cox model", "Choose a split, or something to adjust for.")
        return
    strata = ["study_id"] if stratify else []
    result = results.compute(snapshot, cohort, Exploration.survival, **chosen, adjust=adjust, strata=strata)
    table = "Hazard ratios" if result.adjusted else None
    places = results.show(
        snapshot, result, chart=("Forest plot", result.forest_chart), table=table, layout="wide"
    )
    if result.adjusted and (overall := result.adjusted.model.overall_proportional_hazards):
        with places.aside:
            elements.caption(
                "A small p for proportional hazards says that a ratio changes with time; "
                f"for all terms together, {p_value(overall.p)}."
            )


def _gene_screen(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    with results.control_row():
        least = st.number_input("Fewest mutated persons", 1, None, MIN_MUTATED, width=220, **kept("least"))
        within = st.toggle("Stratify by study", value=True, **kept("strata"))
    clock = {name: chosen[name] for name in ("endpoint", "start", "entry", "landmark")}
    result = results.compute(
        snapshot, cohort, Exploration.screen_genes, **clock, min_mutated=least, within_studies=within
    )
    results.show(snapshot, result, table="Genes and survival")


def _swimmer(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    most = st.number_input("Most persons drawn", 1, 300, MOST_LANES, width=220, **kept("lanes"))
    result = results.compute(
        snapshot, cohort, Exploration.swimmer, by=chosen["by"], start=chosen["start"], most=most
    )
    results.show(snapshot, result, chart_data=result.table, table="Commonest regimens")
