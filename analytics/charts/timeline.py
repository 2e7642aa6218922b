"""One patient's history."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import tooltips
from oncohort.analytics.patient import Patient
from oncohort.analytics.text.wording import plain

DAYS_PER_MONTH = 30.4375


def timeline_chart(patient: Patient) -> alt.LayerChart:
    """The dated events: a point for each, and a line for one that lasts."""
    events = patient.timeline.dropna(subset="start_day")
    rows = pd.DataFrame(
        {
            "kind": events["event_type"].fillna("event").str.lower().map(plain),
            "start": events["start_day"].astype(float) / DAYS_PER_MONTH,
            "stop": events["stop_day"].fillna(events["start_day"]).astype(float) / DAYS_PER_MONTH,
            "details": events["details"],
        }
    )
    base = alt.Chart(rows).encode(
        x=alt.X("start:Q", title="Months from the study's own origin", axis=alt.Axis(tickCount=8)),
        y=alt.Y("kind:N", title=None, sort=None),
        tooltip=tooltips(start=("Month", ".1f"), details="Details"),
    )
    spans = base.mark_rule(color=style.BLUE, strokeWidth=7, opacity=0.45).encode(x2="stop:Q")
    points = base.mark_circle(color=style.BLUE, size=110, opacity=0.9)
    title = style.title(
        f"Timeline of {patient.patient_id}", is_simulated=bool(patient.record["is_simulated"])
    )
    return alt.layer(spans, points, config=style.CONFIG).properties(title=title, height=alt.Step(34))
