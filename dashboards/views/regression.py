"""Hazard and odds ratios: in one model, in subgroups, and pooled over studies."""

from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.exploration.effects.meta_analysis import METHODS
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.text.wording import plain, sentence
from oncohort.analytics.variables import choices
from oncohort.analytics.variables.fields import FIELDS
from oncohort.dashboards import current_cohort, elements, results, variable_controls, variable_maker
from oncohort.dashboards.clock_controls import choose_clock
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.offers import listed
from oncohort.dashboards.snapshot import Snapshot

_USUAL_OUTCOMES = [FIELDS[column].label for column in ("objective_response", "durable_benefit")]


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    with results.explained("These choices cannot be analysed"):
        with results.control_row():
            chosen, is_endpoint = _choose_outcome(snapshot, cohort)
            chosen["by"] = variable_controls.choose_term(snapshot, "Effect of")
        with results.control_row():
            for name, label, key in [
                ("adjust", "Adjust for", "adjust"),
                ("strata", "Stratify by", "stratify"),
            ]:
                chosen[name] = variable_controls.choose_variables(snapshot, label, key, max_selections=20)
            if is_endpoint:
                chosen |= choose_clock(snapshot)
            variable_maker.popover(snapshot, cohort)
        views = {"Model": _model, "Subgroups": _subgroups, "Meta-analysis": _meta_analysis}
        with open_tab(views, "regression") as view, results.explained("No estimate"):
            if chosen["by"] is None and (view is not _model or not chosen["adjust"]):
                elements.empty_state(
                    "No estimate", "Under “Effect of”, choose what to estimate the effect of."
                )
            else:
                view(snapshot, cohort, chosen)


def _choose_outcome(snapshot: Snapshot, cohort: Cohort) -> tuple[dict[str, Any], bool]:
    endpoints = {plain(name): name for name in snapshot.remembered(choices.endpoints, cohort)}
    variables = listed(snapshot)
    usual = [label for label in _USUAL_OUTCOMES if label in variables]
    label = st.selectbox(
        "Outcome",
        list(dict.fromkeys([*endpoints, *usual, *variables])),
        accept_new_options=True,
        help="An endpoint gives hazard ratios from a Cox model. Anything with two levels gives odds ratios.",
        **kept("outcome"),
    )
    # What was typed goes to the analysis as it is, since it can be an endpoint's code.
    outcome = endpoints.get(label) or variables.get(label) or label
    return {"outcome": outcome}, label in endpoints or label.upper() in endpoints.values()


def _model(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    with results.control_row():
        interactions = variable_controls.choose_variables(
            snapshot, "Test whether the effect changes with", "interactions", max_selections=5
        )
        alone = st.toggle("Also each term alone", **kept("alone"))
    result = results.compute(
        snapshot, cohort, Exploration.regression, **chosen, interactions=interactions, one_at_a_time=alone
    )
    results.show(snapshot, result, table="Estimates", layout="wide")


def _subgroups(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    subgroups = variable_controls.choose_variables(
        snapshot, "Subgroups", "subgroups", ["Sex", "Age"], max_selections=30
    )
    if not subgroups:
        elements.empty_state("No subgroups", "Choose one or more variables. A number is cut at its median.")
        return
    result = results.compute(snapshot, cohort, Exploration.subgroups, **chosen, subgroups=subgroups)
    results.show(snapshot, result, table="Subgroups", layout="wide")


def _meta_analysis(snapshot: Snapshot, cohort: Cohort, chosen: dict[str, Any]) -> None:
    with results.control_row():
        across = variable_controls.choose_variable(snapshot, "Pool across", "Study", **kept("across"))
        method = st.selectbox(
            "Variance between them by",
            list(METHODS),
            format_func=lambda name: sentence(METHODS[name]),
            **kept("pooling"),
        )
    result = results.compute(
        snapshot, cohort, Exploration.meta_analysis, **chosen, across=across or "study_id", method=method
    )
    results.show(snapshot, result, table="Meta-analysis", layout="wide")
