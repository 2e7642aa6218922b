"""The cohort's filters, each with the persons that it removed."""

from html import escape

import pandas as pd
import streamlit as st

from oncohort.analytics.charts.cohort import flow_chart
from oncohort.analytics.cohorts import Cohort, Step, cohort_flow
from oncohort.dashboards import current_cohort, downloads
from oncohort.dashboards.cohort.bars import track
from oncohort.dashboards.snapshot import Snapshot


def show(snapshot: Snapshot, cohort: Cohort, is_simulated: bool) -> None:
    everyone, *rest = snapshot.remembered(cohort_flow, cohort)
    flow = [everyone] + [
        counts._replace(description=current_cohort.describe(snapshot, step))
        for step, counts in zip(cohort.steps, rest, strict=True)
    ]
    with st.container(gap="xsmall"):
        st.html(_step(flow[0], flow[0].n_left, ""))
        for at, step in enumerate(cohort.steps):
            before, after = cohort.steps[:at], cohort.steps[at + 1 :]
            with st.container(horizontal=True, gap="xsmall", wrap=False, key=f"oc-step-{at}"):
                st.html(_step(flow[at + 1], flow[0].n_left, flow[at + 1].removal), width="stretch")
                for label, steps in {"Negate": (*before, ~step, *after), "Remove": (*before, *after)}.items():
                    st.button(
                        label,
                        # A late click must not reach the filter that has taken this place.
                        key=f"{label}-{at}-{hash(cohort)}",
                        type="tertiary",
                        on_click=current_cohort.change,
                        args=[Cohort(steps)],
                    )
        table = pd.DataFrame(flow, columns=["Filter", "Left", "Removed", "Removed as unknown"])
        downloads.offer_chart("Cohort flow", lambda: flow_chart(flow, is_simulated=is_simulated), table)


def _step(step: Step, n_everyone: int, note: str) -> str:
    return (
        f'<div class="oc-step"><span>{escape(step.description)}</span> <b>{step.n_left:,}</b>'
        f'{track(step.n_left / max(n_everyone, 1))}<p class="oc-quiet">{escape(note)}</p></div>'
    )
