"""One patient's history."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import tooltips
from oncohort.analytics.patient import Patient
from oncohort.analytics.survival.moments import DAYS_PER_MONTH
from oncohort.analytics.text.wording import plain, sentence

_COLUMNS = ["kind", "start", "stop", "details", "colour"]


def timeline_chart(patient: Patient) -> alt.LayerChart:
    """The lines, dated events and ends of follow-up: a point for each, and a line for one that lasts."""
    rows = dated_events(patient)
    # A range of no width would get ticks with six decimals.
    domain = [float(min([0, *rows["start"]])), float(max([1, *rows["stop"]]))]
    base = alt.Chart(rows).encode(
        x=alt.X("start:Q", title="Months from the study's own origin")
        .scale(domain=domain, padding=12)
        .axis(tickCount=8, format=".4~g"),
        y=alt.Y("kind:N", title=None, sort=None).axis(labelLimit=260, labelFlush=False),
        color=alt.Color("colour:N", scale=None),
        tooltip=tooltips(start=("Month", ".1f"), details="Details"),
    )
    spans = base.mark_rule(strokeWidth=7, opacity=0.45).encode(x2="stop:Q")
    points = base.mark_circle(size=110, opacity=0.9)
    title = style.title(
        f"Timeline of {patient.patient_id}", is_simulated=bool(patient.record["is_simulated"])
    )
    return alt.layer(spans, points, config=style.CONFIG).properties(title=title, height=alt.Step(30))


def dated_events(patient: Patient) -> pd.DataFrame:
    """What the chart draws, in months."""
    rows, line_days = [], set()
    for line in _dated(patient.treatments):
        name = sentence(line["agents"]) if pd.isna(line["line"]) else f"Line {line['line']}: {line['agents']}"
        rows.append((name, line["start_day"], line["last_day"], line["source_text"], style.BLUE))
        line_days |= {line["start_day"], line["last_day"]}
    for event in _dated(patient.timeline):
        kind, start = plain(str(event["event_type"] or "event").lower()), event["start_day"]
        if not (kind == "Treatment" and start in line_days):
            stop = start if pd.isna(event["stop_day"]) else event["stop_day"]
            rows.append((kind, start, stop, event["details"], style.GREEN))
    for end in _dated(patient.endpoint_days):
        name = f"{end['endpoint']}: {'event' if end['event'] else 'censored'}"
        colour = style.VERMILION if end["event"] else style.GREY
        rows.append((name, end["end_day"], end["end_day"], plain(end["endpoint"]), colour))
    events = pd.DataFrame(rows, columns=_COLUMNS)
    return events.assign(**events[["start", "stop"]].astype(float) / DAYS_PER_MONTH)


def _dated(rows: pd.DataFrame | None) -> list[dict]:
    return [] if rows is None else rows.dropna(subset="start_day").to_dict("records")
