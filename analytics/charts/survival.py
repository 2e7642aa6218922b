"""Kaplan-Meier curves above their risk table."""

import json
import math
import re
from textwrap import wrap
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.curve_style import CurveStyle
from oncohort.analytics.charts.style import (
    CONFIG,
    FIT_WIDTH,
    FONT_SIZE,
    INK,
    colour_scale,
    title,
    tooltips,
)
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival import AdjustedSurvival, KaplanMeier, SurvivalAnalysis
from oncohort.analytics.survival.moments import Moment
from oncohort.analytics.text.wording import counted, mid_sentence, p_value, plain, ratio

MAX_TICKS = 10
#: The most that one curve draws. More could not be told apart.
MAX_STEPS, MAX_CENSOR_MARKS = 600, 200
_TICK_STEPS_MONTHS = (1, 2, 3, 6, 12, 24, 36, 60)
#: In pixels, with room to spare for capitals.
_LETTER_WIDTH, _LINE_HEIGHT = 7, 15
_SYMBOL_WIDTH, _SWATCH_WIDTH = 30, 50
#: So that it also fits where a narrow window gives the chart less than its width.
_WIDEST_LEGEND = 430
#: The longest line of a label in the risk table. A longer one is wrapped, never cut.
_ROW_LETTERS = 22
_ORIGINS = {"treatment_start": "the start of treatment", "unspecified": "time 0"}


def survival_chart(
    analysis: SurvivalAnalysis,
    *,
    intervals: bool = True,
    model: AdjustedSurvival | None = None,
    **options: Any,
) -> alt.VConcatChart:
    """The curves with censor marks and 95% bands, and the number at risk under each tick.

    `options` are those of `CurveStyle`. With `hazard_ratios=True`, the legend has those of `model`.
    """
    style = CurveStyle.of({"intervals": intervals, **options})
    if not analysis.curves:
        raise OncohortError("Nobody is left in this analysis, so there is no curve to draw.")
    last = float(analysis.persons["months"].max())
    ticks = month_ticks(style.max_months or last, style.tick_months)
    end = style.max_months or max(last * 1.02, ticks[-1])
    time = alt.X("months:Q").scale(domain=[0, end], nice=False)
    groups = list(analysis.curves)
    by_group = style.colours_of(groups, analysis.persons["group"].cat.categories)
    colour = alt.Color("group:N").scale(colour_scale(by_group))

    given = style.labels_of(groups)
    short = analysis.split.short_names if analysis.split else {}
    rows = {group: _wrapped(given.get(group, short.get(group, group)), _ROW_LETTERS) for group in groups}
    ratios = _hazard_ratios(analysis, model) if style.hazard_ratios else {}
    # The legend starts where the plot does, to the right of the risk table's labels.
    room = min(style.width - _width(rows) - _SWATCH_WIDTH, _WIDEST_LEGEND)
    legend = _legend({group: given.get(group, group) for group in groups}, ratios, room)

    x_label = _time_title(analysis) if style.x_label is None else style.x_label
    axis = time.axis(values=ticks, title=x_label, format=".6~g", grid=False, ticks=True, labelFlush=False)
    plot = _plot(analysis, axis, colour.legend(legend), style)
    table = _risk_table(analysis, ticks, time.axis(None), colour, rows).properties(width=style.width)
    heading = _heading(analysis, style, _model_note(model) if model and ratios else "")
    stacked = alt.vconcat(plot, table, spacing=14, title=heading, autosize=FIT_WIDTH, config=CONFIG)
    return stacked.resolve_scale(x="shared", color="independent")


def _heading(analysis: SurvivalAnalysis, style: CurveStyle, model_note: str) -> alt.Title:
    heading = title(
        analysis.title if style.title is None else style.title,
        counted(len(analysis.persons), "person"),
        *analysis.clock_notes,
        _test_note(analysis),
        is_simulated=analysis.is_simulated,
    )
    n_letters = int(style.width / _LETTER_WIDTH)
    notes = [*wrap(str(heading.subtitle), n_letters), *wrap(model_note, n_letters)]
    lines = wrap(str(heading.text), n_letters * 3 // 4)
    if not lines:
        # Vega draws no subtitle without a title, and the notes may say that the data are simulated.
        return alt.Title(notes, anchor="start", color=INK, fontSize=FONT_SIZE, fontWeight="normal", offset=14)
    heading.text, heading.subtitle = (each if len(each) > 1 else each[0] for each in (lines, notes))
    return heading


def _hazard_ratios(analysis: SurvivalAnalysis, model: AdjustedSurvival | None) -> dict[str, str]:
    """By group, in words. There are none without groups to compare, or without an event."""
    if analysis.split is None or len(analysis.curves) < 2 or not analysis.persons["event"].any():
        return {}
    if model is None:
        raise OncohortError("Hazard ratios are printed from a Cox model: give `model=adjust_survival(...)`.")
    estimates = model.model.estimates
    rows = estimates[estimates["term"] == analysis.split.title]
    has_one_reference = (rows["note"] == "reference").sum() == 1
    texts = dict.fromkeys(analysis.curves, "no hazard ratio")
    for row in rows.itertuples():
        against = "" if has_one_reference else f" against {row.reference}"
        texts[row.level] = row.note or f"HR {ratio(row.hazard_ratio, row.lower, row.upper)}{against}"
    return texts


def _model_note(model: AdjustedSurvival) -> str:
    _, *others = (mid_sentence(reading.title) for reading in model.design.terms.values())
    strata = [mid_sentence(reading.title) for reading in model.design.strata]
    notes = [
        f"adjusted for {', '.join(others)}" if others else "unadjusted",
        f"stratified by {', '.join(strata)}" if model.n_strata > 1 else "",
        f"in {counted(len(model.persons), 'person')}"
        if len(model.persons) < len(model.analysis.persons)
        else "",
        "too optimistic, as the cut was searched for" if model.analysis.cutpoint else "",
    ]
    return f"Hazard ratios (95% CI): {'; '.join(filter(None, notes))}"


def _wrapped(label: str, n_letters: int) -> list[str]:
    """Its lines, which by preference end at a comma or colon, as between the parts of a crossed group."""
    parts = [label] if len(label) <= n_letters else re.split("(?<=[,:]) ", label)
    return [line for part in parts for line in wrap(part, n_letters)] or [""]


def _label_expression(lines: dict[str, list[str]]) -> str:
    """Vega's expression for a group's lines. As JSON, the labels are only text to it."""
    return f"{json.dumps(list(lines.values()))}[indexof({json.dumps(list(lines))}, datum.value)]"


def _width(labels: dict[str, list[str]]) -> int:
    return _LETTER_WIDTH * max(len(line) for lines in labels.values() for line in lines)


def _legend(labels: dict[str, str], ratios: dict[str, str], room: float) -> alt.Legend:
    """Above the plot, in as many lines and columns as keep it within `room` pixels."""
    n_letters = max(int((room - _SYMBOL_WIDTH) / _LETTER_WIDTH), _ROW_LETTERS // 2)
    entries = {group: [f"{label}: {ratios[group]}" if ratios else label] for group, label in labels.items()}
    if _width(entries) > room - _SYMBOL_WIDTH:
        entries = {
            group: [*_wrapped(label, n_letters), *wrap(ratios.get(group, ""), n_letters)]
            for group, label in labels.items()
        }
    n_columns = int(room / (_width(entries) + _SYMBOL_WIDTH))
    return alt.Legend(
        title=None,
        orient="top",
        columns=max(1, min(n_columns, 2 if len(labels) == 4 else 3)),
        rowPadding=4,
        gridAlign="all",
        offset=8,
        symbolType="stroke",
        symbolOpacity=1,
        symbolStrokeWidth=3,
        labelExpr=_label_expression(entries),
        labelLimit=0,
    )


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


def month_ticks(last: float, step: float | None = None) -> list[float]:
    """Ticks from zero to the last month, by default in steps that divide a year or are whole years."""
    if step is None:
        longest = 120 * math.ceil(last / 120 / MAX_TICKS)
        step = next((step for step in _TICK_STEPS_MONTHS if last / step < MAX_TICKS), longest)
    elif not 1 <= last / step <= 2 * MAX_TICKS:
        raise OncohortError(f"`tick_months` must give 1 to {2 * MAX_TICKS} steps up to month {last:.0f}.")
    return [at * step for at in range(max(int(last / step), 1) + 1)]


def _plot(analysis: SurvivalAnalysis, time: alt.X, colour: alt.Color, style: CurveStyle) -> alt.LayerChart:
    end, by_group = style.max_months or math.inf, analysis.curves.items()
    steps = pd.concat(_path(curve, end).assign(group=group) for group, curve in by_group)
    marks = pd.concat(_censor_marks(curve, end).assign(group=group) for group, curve in by_group)
    y_label = plain(analysis.endpoint) if style.y_label is None else style.y_label
    share = alt.Y("survival:Q", title=y_label).scale(domain=[0, 1])
    share = share.axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])
    tooltip = tooltips(
        group="Group",
        months=("Months", ".1f"),
        survival=(plain(analysis.endpoint), ".0%"),
        lower=("95% CI from", ".0%"),
        upper=("95% CI to", ".0%"),
        at_risk=("At risk", ",d"),
    )
    curves = alt.Chart(steps.rename_axis("order").reset_index()).encode(time, color=colour)
    lines = curves.mark_line(interpolate="step-after", strokeWidth=2.2).encode(share, order="order:Q")
    bands = curves.mark_area(interpolate="step-after", opacity=0.14, tooltip=None, aria=False).encode(
        alt.Y("band_lower:Q", title=y_label), alt.Y2("band_upper:Q")
    )
    censored = alt.Chart(marks).mark_tick(orient="vertical", size=9, thickness=1.3, opacity=1, aria=False)
    hover = curves.mark_circle(size=160, opacity=0, aria=False).encode(share, tooltip=tooltip)
    layers = [lines, censored.encode(time, share, colour), hover]
    return alt.LayerChart(
        layer=[bands, *layers] if style.intervals else layers, width=style.width, height=style.height
    )


def _censor_marks(curve: KaplanMeier, end: float) -> pd.DataFrame:
    marks = curve.censor_marks[curve.censor_marks["months"] <= end]
    return marks[marks["months"].isin(_thinned(marks["months"].to_numpy(), MAX_CENSOR_MARKS))]


def _path(curve: KaplanMeier, end: float) -> pd.DataFrame:
    """The corners of a curve, from 100% before any event at time 0 to the last follow-up or `end`."""
    start = curve.at(0).assign(survival=1.0, lower=1.0, upper=1.0)
    months = curve.steps["months"].to_numpy()
    corners = np.union1d(_thinned(months[months <= end], MAX_STEPS), min(curve.months.max(), end))
    path = pd.concat([start, curve.at(corners)], ignore_index=True)
    # A curve at zero has no interval, and the band must still reach that last step.
    return path.assign(band_lower=path["lower"].ffill(), band_upper=path["upper"].ffill())


def _risk_table(
    analysis: SurvivalAnalysis,
    ticks: list[float],
    time: alt.X,
    colour: alt.Color,
    labels: dict[str, list[str]],
) -> alt.LayerChart:
    counts = analysis.risk_table(ticks).reset_index(names="group")
    n_lines = max(map(len, labels.values()))
    # A row's figures stand beside its label's first line, and the other lines fill the room below.
    band = alt.Scale(type="point", padding=0.5, align=1 / (n_lines + 1))
    row = alt.Y("group:N", sort=list(analysis.curves), scale=band).axis(
        title=None,
        labelExpr=_label_expression(labels),
        labelLimit=0,
        labelLineHeight=_LINE_HEIGHT,
        labelPadding=40,
        labelFontSize=FONT_SIZE,
        ticks=False,
        domain=False,
        grid=False,
    )
    rows = alt.Chart(
        counts.melt("group", var_name="months", value_name="at_risk").astype({"months": float})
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
        height=(7 + _LINE_HEIGHT * n_lines) * len(labels),
    )


def _time_title(analysis: SurvivalAnalysis) -> str:
    start = analysis.start and Moment(analysis.start).describe()
    if analysis.landmark:
        return f"Months from the landmark at month {analysis.landmark:g}{f' after {start}' if start else ''}"
    if start:
        return f"Months from {start}"
    origin, *others = analysis.persons["time_origin"].fillna("unspecified").unique()
    return f"Months from {'time 0' if others else _ORIGINS.get(origin, plain(origin).lower())}"
