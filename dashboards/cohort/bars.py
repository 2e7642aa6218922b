"""A cohort's distributions as bars that filter when clicked.

They are buttons in plain HTML, which a keyboard can reach and which redraw many times faster than a dozen
Vega charts. Their downloads are the charts of `analytics.charts.cohort`.
"""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from oncohort.analytics.charts.cohort import distribution_chart
from oncohort.analytics.cohorts import Cohort, Filter
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.cohorts.summary import Bar, CohortSummary, Distribution
from oncohort.dashboards import downloads

_LISTENER = """
export default function ({ setTriggerValue }) {
    const listen = (event) => {
        const bar = event.target.closest("[data-filter]");
        if (bar) setTriggerValue("clicked", bar.dataset.filter);
    };
    document.addEventListener("click", listen);
    document.body.classList.add("oc-clickable");
    return () => document.removeEventListener("click", listen);
}
"""
_listener = st.components.v2.component("bar_clicks", js=_LISTENER)


def show(summary: CohortSummary, cohort: Cohort, on_click: Callable[[Filter], None]) -> None:
    def clicked() -> None:
        if token := st.session_state["bar_clicks"].get("clicked"):
            on_click(from_token(token).steps[0])

    with st.container(key="oc-hidden-listener"):
        _listener(key="bar_clicks", on_clicked_change=clicked)
    st.html(f'<div class="oc-cards">{"".join(_card(one, cohort) for one in summary.distributions)}</div>')


def offer_downloads(summary: CohortSummary) -> None:
    """One set of buttons for all the charts, as a set for each would be most of the time of a redraw."""
    by_title = {distribution.title: distribution for distribution in summary.distributions}
    chosen = by_title[st.selectbox("Chart to download", list(by_title), key="chart_to_download")]
    draw = partial(distribution_chart, chosen, is_simulated=summary.is_simulated)
    downloads.offer_chart(chosen.title, draw, chosen.table())


def track(share: float) -> str:
    return f'<span class="oc-track"><i style="width:{100 * share:.1f}%"></i></span>'


def _card(distribution: Distribution, cohort: Cohort) -> str:
    bars = "".join(_bar(bar, bar.filter in cohort.steps) for bar in distribution.bars)
    title = escape(distribution.title)
    return (
        f'<section class="oc-bars" aria-label="{title}"><h3>{title}</h3>{bars}'
        f'<p class="oc-quiet">{escape(distribution.note)}</p></section>'
    )


def _bar(bar: Bar, is_chosen: bool) -> str:
    label = escape(bar.label)
    percent = "&lt;1" if 0 < bar.percent < 1 else f"{bar.percent:.0f}"
    return (
        f'<button data-filter="{to_token(Cohort((bar.filter,)))}" aria-pressed="{str(is_chosen).lower()}" '
        f'title="{label}: {bar.n_persons:,} of {bar.n_known:,} persons"><span>{label}</span> '
        f"<b>{bar.n_persons:,}</b> <small>{percent}%</small>{track(bar.percent / 100)}</button>"
    )
