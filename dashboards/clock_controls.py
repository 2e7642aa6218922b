"""Choosing when persons start to be at risk."""

from typing import Any

import streamlit as st

from oncohort.analytics.survival import Entry
from oncohort.analytics.survival.clock import MONTHS_PER_UNIT
from oncohort.analytics.survival.moments import moment_names
from oncohort.analytics.text.wording import sentence
from oncohort.dashboards.controls import kept
from oncohort.dashboards.offers import offer
from oncohort.dashboards.snapshot import Snapshot


def choose_clock(snapshot: Snapshot) -> dict[str, Any]:
    """The arguments `start`, `entry` and `landmark` of an analysis."""
    attributes = offer(snapshot).numeric_attributes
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
    return {"start": moments.get(start or ""), "entry": entry, "landmark": landmark or None}
