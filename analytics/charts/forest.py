"""A Cox model's hazard ratios, each with its interval and its figures."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import CONFIG, FIT_WIDTH, FONT_SIZE, GREY, INK, ratio_axis, title
from oncohort.analytics.survival import AdjustedSurvival
from oncohort.analytics.survival.tables import hazard_ratio_table
from oncohort.analytics.text.wording import counted, mid_sentence, plain

#: Intervals are cut off here, so that one wide interval does not squeeze the rest.
WIDEST_RATIO = 50
_ROW_HEIGHT = 28
#: Where each column of figures ends, in pixels past the plot.
_COLUMN_ENDS = {"Persons": 62, "Events": 118, "Hazard ratio (95% CI)": 272, "p": 332}


def forest_chart(adjusted: AdjustedSurvival) -> alt.LayerChart:
    """A row per number and level, on a log scale. An open square marks a reference level."""
    model, worded = adjusted.model, hazard_ratio_table(adjusted)
    ratios = model.estimates[["hazard_ratio", "lower", "upper"]].clip(1 / WIDEST_RATIO, WIDEST_RATIO)
    ratios.loc[model.estimates["note"] == "reference", "hazard_ratio"] = 1
    figures = {f"column_{number}": worded[heading].astype(str) for number, heading in enumerate(_COLUMN_ENDS)}
    rows = ratios.assign(name=worded["Term"], **figures)
    low, high = np.nanmin([*ratios["lower"], 0.7]) / 1.1, np.nanmax([*ratios["upper"], 1.4]) * 1.1

    names = alt.Axis(
        title=None,
        ticks=False,
        domain=False,
        labelLimit=330,
        labelFontSize=FONT_SIZE,
        labelPadding=10,
        labelFlush=False,
    )
    base = alt.Chart().encode(y=alt.Y("name:N", scale=alt.Scale(domain=list(rows["name"])), axis=names))
    ratio = ratio_axis("hazard_ratio", "Hazard ratio (below 1 is longer survival)", low, high)
    squares = base.mark_square(size=85, opacity=1, stroke=INK, strokeWidth=1.3).encode(
        x=ratio, fill=alt.condition("isValid(datum.lower)", alt.value(INK), alt.value("transparent"))
    )
    layers = [
        alt.Chart(pd.DataFrame({"hazard_ratio": [1]}))
        .mark_rule(color=GREY, strokeDash=[4, 4])
        .encode(x=ratio),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(x="lower:Q", x2="upper:Q"),
        squares,
    ]
    for column, (heading, end) in zip(figures, _COLUMN_ENDS.items(), strict=True):
        text = {
            "align": "right",
            "color": INK,
            "fontSize": FONT_SIZE,
            "x": "width",
            "dx": end,
            "tooltip": None,
        }
        head = alt.Chart(pd.DataFrame({"heading": [heading]})).mark_text(y=-8, fontWeight="bold", **text)
        layers += [base.mark_text(**text).encode(text=f"{column}:N"), head.encode(text="heading:N")]
    best = adjusted.analysis.cutpoint
    heading = title(
        f"Cox model of {plain(adjusted.analysis.endpoint).lower()}",
        f"{counted(model.n_persons, 'person')}, {counted(model.n_events, 'event')}",
        _strata_note(adjusted),
        f"best of {best.n_cuts_tried} cuts searched, so too optimistic" if best else None,
        *adjusted.analysis.clock_notes,
        is_simulated=adjusted.is_simulated,
    )
    return alt.LayerChart(
        rows,
        layers,
        title=heading,
        width=960,
        height=_ROW_HEIGHT * len(rows),
        autosize=FIT_WIDTH,
        config=CONFIG,
    )


def _strata_note(adjusted: AdjustedSurvival) -> str | None:
    if adjusted.n_strata == 1:
        return None
    names = " and ".join(mid_sentence(reading.title) for reading in adjusted.design.strata)
    return f"stratified by {f'{adjusted.n_strata} studies' if names == 'study' else names}"
