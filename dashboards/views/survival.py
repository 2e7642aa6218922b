"""Survival of the current cohort: its curves, a Cox model, and a screen of all genes."""

from dataclasses import replace
from functools import partial

import streamlit as st

from oncohort.analytics.survival import Entry, analyze_survival
from oncohort.analytics.survival.clock import MONTHS_PER_UNIT, Clock
from oncohort.analytics.survival.moments import moment_names
from oncohort.analytics.text.wording import plain, sentence
from oncohort.analytics.variables import choices
from oncohort.dashboards import current_cohort, elements, results, variable_controls
from oncohort.dashboards.controls import kept
from oncohort.dashboards.snapshot import Snapshot
from oncohort.dashboards.views import survival_curves, survival_models, swimmer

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
            clock = _choose_clock(snapshot, endpoint)
        tabs = ["Curves", "Cox model", "Gene screen", "Swimmer plot"]
        curves, cox, screen, lanes = st.tabs(tabs, **kept("survival"))
        if lanes.open:
            with lanes:
                swimmer.render(snapshot, cohort, clock.start, split, cut)
            return
        if screen.open:
            with screen:
                survival_models.gene_screen(snapshot, cohort, clock)
            return
        analyze = partial(
            analyze_survival,
            snapshot.connection,
            endpoint,
            cohort=cohort,
            start=clock.start,
            entry=clock.entry,
            landmark=clock.landmark,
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


def _choose_clock(snapshot: Snapshot, endpoint: str) -> Clock:
    attributes = variable_controls.offer(snapshot).numeric_attributes
    moments = {sentence(name): name for name in snapshot.remembered(moment_names)}
    entries = {f"At {name}": name for name in moments.values()}
    with st.popover("Start, landmark and entry", icon=":material/schedule:"):
        start = st.selectbox(
            "Start the clock at",
            list(moments),
            None,
            placeholder="The endpoint's own time 0",
            disabled=not moments,
            **kept("start"),
            help="The first treatment of a kind, a line, or an event on the timeline.",
        )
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
            [*entries, *attributes],
            None,
            placeholder="Everyone enters at time 0",
            **kept("entry"),
            help="When a person came under observation: an event, or an attribute with the time from time 0.",
        )
        unit = st.selectbox(
            "Entry is in", list(MONTHS_PER_UNIT), disabled=label not in attributes, **kept("entry_unit")
        )
    entry = Entry(attributes[label], unit) if label in attributes else entries.get(label or "")
    return Clock(endpoint, moments.get(start or ""), entry, landmark or None)
