"""Ratios on a log scale, each with its interval and its figures."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import CONFIG, FIT_WIDTH, FONT_SIZE, GREY, INK, ratio_axis, title
from oncohort.analytics.survival import AdjustedSurvival
from oncohort.analytics.survival.tables import hazard_ratio_table
from oncohort.analytics.text.wording import counted, mid_sentence, plain

HAZARD_AXIS = "Hazard ratio (below 1 is longer survival)"
#: Intervals are cut off here, with an arrow, so that one wide interval does not squeeze the rest.
WIDEST_RATIO = 50
_ROW_HEIGHT, _PLOT_WIDTH, _LONGEST_LABEL = 26, 330, 380
_LETTER_WIDTH, _COLUMN_GAP, _INDENT = 6.8, 18, 14
_SQUARE = 85


def forest_chart(adjusted: AdjustedSurvival) -> alt.LayerChart:
    """A row per number and level, on a log scale. An open square marks a reference level."""
    model, best = adjusted.model, adjusted.analysis.cutpoint
    marks = model.estimates.rename(columns={"hazard_ratio": "estimate"})
    heading = title(
        f"Cox model of {plain(adjusted.analysis.endpoint).lower()}",
        f"{counted(model.n_persons, 'person')}, {counted(model.n_events, 'event')}",
        _strata_note(adjusted),
        f"best of {best.n_cuts_tried} cuts searched, so too optimistic" if best else None,
        *adjusted.analysis.clock_notes,
        is_simulated=adjusted.is_simulated,
    )
    worded = hazard_ratio_table(adjusted).drop(columns="Proportional hazards p")
    return forest_plot(marks.assign(kind=marks["note"]), worded, heading, HAZARD_AXIS)


def forest_plot(marks: pd.DataFrame, worded: pd.DataFrame, heading: alt.Title, axis: str) -> alt.LayerChart:
    """Any rows of ratios. In a window too narrow for them, as a phone's is, the figures are left out.

    Args:
        marks: `estimate`, `lower`, `upper` and `kind`. The kind 'reference' is an open square at 1, 'pooled'
            a diamond, and 'heading' a bold label over indented rows. A `weight` sets the area of a square.
        worded: For the same rows: a label, and then the columns to print to the right of the plot.
        heading: From `style.title`.
        axis: The title of the ratios' axis.
    """
    rows = _placed(marks)
    ends = [*rows["lower"], *rows["upper"]]
    low, high = np.nanmin([*ends, 0.7]) / 1.1, np.nanmax([*ends, 1.4]) * 1.1
    x = ratio_axis("estimate", axis, low, high)
    x["axis"].titleAnchor = alt.expr("is_narrow ? 'end' : 'middle'")
    y = alt.Y("row:Q", axis=None, scale=alt.Scale(domain=[len(rows) - 0.5, -0.5], nice=False, zero=False))
    base, is_pooled = alt.Chart().encode(y=y), "datum.kind == 'pooled'"
    single = base.transform_filter(f"!({is_pooled})")
    squares = single.mark_square(opacity=1, stroke=INK, strokeWidth=1.3).encode(
        x=x,
        size=alt.Size("area:Q", scale=None),
        fill=alt.condition("isValid(datum.lower)", alt.value(INK), alt.value("transparent")),
    )
    layers = [
        alt.Chart(pd.DataFrame({"estimate": [1]})).mark_rule(color=GREY, strokeDash=[4, 4]).encode(x=x),
        single.mark_rule(color=INK, strokeWidth=1.5).encode(x="lower:Q", x2="upper:Q"),
        squares,
        *_arrows(rows, x, y),
        *_diamonds(rows, x, y),
    ]
    texts = worded.astype(str).reset_index(drop=True)
    labels, figures = texts.iloc[:, 0], texts.iloc[:, 1:]
    left = min(_width(labels) + _INDENT, _LONGEST_LABEL) + _COLUMN_GAP
    narrow_left = f"min({left}, 0.38 * window_width)"
    for is_bold in (False, True):
        label = base.transform_filter(f"{'' if is_bold else '!'}datum.is_bold").mark_text(
            x=alt.expr(f"is_narrow ? -{narrow_left} : -{left}"),
            dx=_INDENT if not is_bold and (rows["kind"] == "heading").any() else 0,
            limit=alt.expr(f"is_narrow ? {narrow_left} - {_COLUMN_GAP} : {_LONGEST_LABEL}"),
            fontWeight="bold" if is_bold else "normal",
            **_text("left"),
        )
        layers.append(label.encode(text="label:N"))
    column_ends = list(accumulate(_width([name, *cells]) + _COLUMN_GAP for name, cells in figures.items()))
    for number, (name, end) in enumerate(zip(figures, column_ends, strict=True)):
        rows[f"column_{number}"], place = figures[name], {"x": "width", "dx": end, **_text("right")}
        head = alt.Chart(pd.DataFrame({"heading": [name]})).mark_text(y=-10, fontWeight="bold", **place)
        column = [base.mark_text(**place).encode(text=f"column_{number}:N"), head.encode(text="heading:N")]
        layers += [each.transform_filter("!is_narrow") for each in column]
    width = left + _PLOT_WIDTH + column_ends[-1]
    return alt.LayerChart(
        rows.assign(label=labels),
        layers,
        title=_cut_if_narrow(heading),
        width=width,
        height=_ROW_HEIGHT * len(rows),
        autosize=FIT_WIDTH,
        config=CONFIG,
        params=[
            # Naming `width` makes Vega measure the window again when the chart is resized.
            alt.param(name="window_width", expr="isValid(width) && windowSize()[0] || MAX_VALUE").param,
            alt.param(name="is_narrow", expr=f"window_width < {width}").param,
        ],
    )


def _cut_if_narrow(heading: alt.Title) -> alt.Title:
    """A title that is wider than the window would leave the plot no width."""
    shortened = heading.copy()
    shortened.limit = alt.expr("is_narrow ? 0.8 * window_width : 0")
    return shortened


def _placed(marks: pd.DataFrame) -> pd.DataFrame:
    marks = marks.reset_index(drop=True)
    ratios = marks[["estimate", "lower", "upper"]].astype(float).clip(1 / WIDEST_RATIO, WIDEST_RATIO)
    ratios.loc[marks["kind"] == "reference", "estimate"] = 1
    area = (3 * _SQUARE * marks["weight"] / marks["weight"].max()).clip(15) if "weight" in marks else _SQUARE
    is_bold = marks["kind"].isin(["heading", "pooled"])
    return ratios.assign(row=marks.index, kind=marks["kind"], area=area, is_bold=is_bold)


def _arrows(rows: pd.DataFrame, x: alt.X, y: alt.Y) -> list[alt.Chart]:
    cut = {"left": ("lower", 1 / WIDEST_RATIO), "right": ("upper", WIDEST_RATIO)}
    return [
        alt.Chart(rows.loc[rows[end] == limit, ["row"]].assign(estimate=limit))
        .mark_point(shape=f"triangle-{side}", filled=True, color=INK, opacity=1, size=60)
        .encode(x, y)
        for side, (end, limit) in cut.items()
        if (rows[end] == limit).any()
    ]


def _diamonds(rows: pd.DataFrame, x: alt.X, y: alt.Y) -> list[alt.Chart]:
    pooled = rows[(rows["kind"] == "pooled") & rows["estimate"].notna()]
    corners = [
        {"estimate": each[corner], "row": each["row"] - half, "bottom": each["row"] + half, "of": each["row"]}
        for each in pooled.to_dict("records")
        for corner, half in [("lower", 0), ("estimate", 0.3), ("upper", 0)]
    ]
    diamonds = alt.Chart(pd.DataFrame(corners)).mark_area(color=INK, opacity=1, tooltip=None)
    return [diamonds.encode(x, y, y2="bottom:Q", detail="of:N")] if corners else []


def _text(align: str) -> dict[str, Any]:
    return {"align": align, "color": INK, "fontSize": FONT_SIZE, "tooltip": None}


def _width(texts: Iterable[object]) -> int:
    """In pixels, about. Capitals are wider."""
    letters = (len(text) + 0.35 * sum(map(str.isupper, text)) for text in map(str, texts))
    return round(_LETTER_WIDTH * max(letters))


def _strata_note(adjusted: AdjustedSurvival) -> str | None:
    if adjusted.n_strata == 1:
        return None
    names = " and ".join(mid_sentence(reading.title) for reading in adjusted.design.strata)
    return f"stratified by {f'{adjusted.n_strata} studies' if names == 'study' else names}"
