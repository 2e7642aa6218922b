"""Kaplan-Meier curves above their risk table."""

import math

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    CONFIG,
    FIT_WIDTH,
    FONT_SIZE,
    INK,
    colour_scale,
    colours,
    title,
    tooltips,
)
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival import KaplanMeier, SurvivalAnalysis
from oncohort.analytics.survival.moments import Moment
from oncohort.analytics.text.wording import counted, mid_sentence, p_value, plain

MAX_TICKS = 10
#: The most that one curve draws. More could not be told apart.
MAX_STEPS, MAX_CENSOR_MARKS = 600, 200
_TICK_STEPS_MONTHS = (1, 2, 3, 6, 12, 24, 36, 60)
_ORIGINS = {"treatment_start": "the start of treatment", "unspecified": "time 0"}


def survival_chart(analysis: SurvivalAnalysis, *, intervals: bool = True) -> alt.VConcatChart:
    """The curves with censor marks and 95% bands, and the number at risk under each tick."""
    if not analysis.curves:
        raise OncohortError("Nobody is left in this analysis, so there is no curve to draw.")
    last = float(analysis.persons["months"].max())
    ticks = month_ticks(last)
    time = alt.X("months:Q").scale(domain=[0, max(last * 1.02, ticks[-1])], nice=False)
    by_group = colours(analysis.persons["group"].cat.categories)
    colour = alt.Color("group:N").scale(colour_scale({group: by_group[group] for group in analysis.curves}))

    name = plain(analysis.endpoint)
    heading = title(
        f"{name} by {mid_sentence(analysis.split.title)}" if analysis.split else name,
        counted(len(analysis.persons), "person"),
        *analysis.clock_notes,
        _test_note(analysis),
        is_simulated=analysis.is_simulated,
    )
    time_axis = time.axis(values=ticks, title=_time_title(analysis), grid=False, ticks=True, labelFlush=False)
    plot = _plot(analysis, time_axis, colour, intervals)
    table = _risk_table(analysis, ticks, time.axis(None), colour)
    stacked = alt.vconcat(plot, table, spacing=14, title=heading, autosize=FIT_WIDTH, config=CONFIG)
    return stacked.resolve_scale(x="shared", color="independent")


def _test_note(analysis: SurvivalAnalysis) -> str | None:
    if analysis.cutpoint:
        return f"best cut, corrected {p_value(analysis.cutpoint.corrected_p)}"
    return f"log-rank {p_value(analysis.log_rank.p)}" if analysis.log_rank else None


def _thinned(months: np.ndarray, most: int) -> np.ndarray:
    """Keep at most `most` sorted times, spread both by rank and by time so that no drawn step is large."""
    if len(months) <= most:
        return months
    by_rank = np.linspace(0, len(months) - 1, most // 2).astype(int)
    by_time = np.searchsorted(months, np.linspace(months[0], months[-1], most // 2))
    return months[np.union1d(by_rank, by_time)]


def month_ticks(last: float) -> list[int]:
    """Ticks from zero to the last follow-up, in steps that divide a year or are whole years."""
    longest = 120 * math.ceil(last / 120 / MAX_TICKS)
    step = next((step for step in _TICK_STEPS_MONTHS if last / step < MAX_TICKS), longest)
    return list(range(0, max(int(last), step) + 1, step))


def _plot(analysis: SurvivalAnalysis, time: alt.X, colour: alt.Color, intervals: bool) -> alt.LayerChart:
    steps = pd.concat(_path(curve).assign(group=group) for group, curve in analysis.curves.items())
    marks = pd.concat(_censor_marks(curve).assign(group=group) for group, curve in analysis.curves.items())
    share = alt.Y("survival:Q", title=plain(analysis.endpoint)).scale(domain=[0, 1])
    share = share.axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])
    legend = alt.Legend(
        title=None,
        orient="top",
        columns=2 if max(map(len, analysis.curves)) > 18 else 3,
        offset=8,
        symbolType="stroke",
        symbolOpacity=1,
        symbolStrokeWidth=3,
        labelLimit=300,
    )
    tooltip = tooltips(
        group="Group",
        months=("Months", ".1f"),
        survival=(plain(analysis.endpoint), ".0%"),
        lower=("95% CI from", ".0%"),
        upper=("95% CI to", ".0%"),
        at_risk=("At risk", ",d"),
    )
    curves = alt.Chart(steps.rename_axis("order").reset_index()).encode(time, color=colour.legend(legend))
    lines = curves.mark_line(interpolate="step-after", strokeWidth=2.2).encode(share, order="order:Q")
    bands = curves.mark_area(interpolate="step-after", opacity=0.14, tooltip=None, aria=False).encode(
        alt.Y("band_lower:Q", title=plain(analysis.endpoint)), alt.Y2("band_upper:Q")
    )
    censored = alt.Chart(marks).mark_tick(orient="vertical", size=9, thickness=1.3, opacity=1, aria=False)
    hover = curves.mark_circle(size=160, opacity=0, aria=False).encode(share, tooltip=tooltip)
    layers = [lines, censored.encode(time, share, colour.legend(legend)), hover]
    return alt.LayerChart(layer=[bands, *layers] if intervals else layers, width=640, height=360)


def _censor_marks(curve: KaplanMeier) -> pd.DataFrame:
    marks = curve.censor_marks
    return marks[marks["months"].isin(_thinned(marks["months"].to_numpy(), MAX_CENSOR_MARKS))]


def _path(curve: KaplanMeier) -> pd.DataFrame:
    """The corners of a curve, from 100% before any event at time 0 to the last follow-up."""
    start = curve.at(0).assign(survival=1.0, lower=1.0, upper=1.0)
    corners = np.union1d(_thinned(curve.steps["months"].to_numpy(), MAX_STEPS), curve.months.max())
    path = pd.concat([start, curve.at(corners)], ignore_index=True)
    # A curve at zero has no interval, and the band must still reach that last step.
    return path.assign(band_lower=path["lower"].ffill(), band_upper=path["upper"].ffill())


def _risk_table(
    analysis: SurvivalAnalysis, ticks: list[int], time: alt.X, colour: alt.Color
) -> alt.LayerChart:
    counts = analysis.risk_table(ticks).reset_index(names="group")
    row = alt.Y("group:N", sort=list(analysis.curves)).axis(
        title=None,
        labelLimit=190,
        labelPadding=40,
        labelFontSize=FONT_SIZE,
        ticks=False,
        domain=False,
        grid=False,
    )
    rows = alt.Chart(
        counts.melt("group", var_name="months", value_name="at_risk").astype({"months": int})
    ).encode(row)
    numbers = rows.mark_text(color=INK, fontSize=FONT_SIZE, tooltip=None)
    swatches = rows.transform_filter("datum.months == 0").mark_square(
        size=90, opacity=1, tooltip=None, aria=False
    )
    return alt.LayerChart(
        layer=[
            numbers.encode(time, text=alt.Text("at_risk:Q", format=",d")),
            swatches.encode(x=alt.value(-30), color=colour.legend(None)),
        ],
        title=alt.Title("Number at risk", anchor="start", color=INK, fontSize=FONT_SIZE, offset=4),
        width=640,
        height=22 * len(analysis.curves),
    )


def _time_title(analysis: SurvivalAnalysis) -> str:
    start = analysis.start and Moment(analysis.start).describe()
    if analysis.landmark:
        return f"Months from the landmark at month {analysis.landmark:g}{f' after {start}' if start else ''}"
    if start:
        return f"Months from {start}"
    origin, *others = analysis.persons["time_origin"].fillna("unspecified").unique()
    return f"Months from {'time 0' if others else _ORIGINS.get(origin, plain(origin).lower())}"
