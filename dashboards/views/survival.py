"""Survival of the current cohort: its curves, a Cox model, and a screen of all genes."""

from dataclasses import replace
from functools import partial

import streamlit as st

from oncohort.analytics.survival import Entry, analyze_survival
from oncohort.analytics.survival.clock import MONTHS_PER_UNIT
from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables import choices
from oncohort.dashboards import current_cohort, elements, results, variable_controls
from oncohort.dashboards.controls import kept
from oncohort.dashboards.snapshot import Snapshot
from oncohort.dashboards.views import survival_curves, survival_models

_UNSPLIT = "Nobody here has a value for this split, so the cohort is shown whole."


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
            split = variable_controls.choose_split(snapshot)
            cut = variable_controls.choose_cut(snapshot, split, or_best=True)
            entry, landmark = _choose_clock(snapshot)
        curves, cox, screen = st.tabs(["Curves", "Cox model", "Gene screen"], **kept("survival"))
        if screen.open:
            with screen:
                survival_models.gene_screen(snapshot, cohort, endpoint, entry, landmark)
            return
        analyze = partial(
            analyze_survival, snapshot.connection, endpoint, cohort=cohort, entry=entry, landmark=landmark
        )
        analysis = analyze(split=split, cut=cut)
        if split and not analysis.curves and (whole := analyze()).curves:
            analysis = replace(whole, warnings=[_UNSPLIT, *whole.warnings])
        if cox.open:
            with cox:
                survival_models.cox_model(snapshot, analysis)
        else:
            with curves:
                survival_curves.render(analysis)


def _choose_clock(snapshot: Snapshot) -> tuple[Entry | None, float | None]:
    attributes = variable_controls.offer(snapshot).numeric_attributes
    with st.popover("Landmark and entry", icon=":material/schedule:"):
        landmark = st.number_input(
            "Landmark (months)",
            0.0,
            1200.0,
            0.0,
            1.0,
            "%g",
            **kept("landmark"),
            help="Keeps only those who are event-free after this time, and starts the clock there.",
        )
        label = st.selectbox(
            "Delayed entry",
            list(attributes),
            None,
            placeholder="Everyone enters at time 0",
            **kept("entry"),
            help="The attribute that gives the time from time 0 until a person came under observation.",
        )
        unit = st.selectbox("Entry is in", list(MONTHS_PER_UNIT), disabled=not label, **kept("entry_unit"))
    return Entry(attributes[label], unit) if label else None, landmark or None
