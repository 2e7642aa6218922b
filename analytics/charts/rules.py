"""A rule model: the sweep over the prior's strength, the genes chosen, and their values by class."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    FIT_WIDTH,
    GREEN,
    GREY,
    INK,
    PALETTE,
    VERMILION,
    colour_scale,
    title,
    tooltips,
)
from oncohort.analytics.models.rules.results import RuleResults

MEASURES = {
    "auc": "Held-out AUC",
    "prior_frequency": "Models that hold a prior gene",
    "edit_distance": "Graph edit distance from the truth",
}
MOST_GENES = 12
_ROLES = {"No prior": BLUE, "Expected": GREEN, "Penalised": VERMILION}
_STRENGTH = alt.X("prior_weight:Q", title="Strength of the prior", axis=alt.Axis(format=".4~g", grid=False))


def sweep_chart(
    sweep: pd.DataFrame, measure: str, note: str, is_simulated: bool, in_use: float | None = None
) -> alt.LayerChart:
    """One of `MEASURES` at each strength. A dashed line marks the strength in use."""
    style = "%" if measure == "prior_frequency" else ".2f"
    scale = alt.Scale(domain=[0, 1]) if measure == "prior_frequency" else alt.Scale(zero=measure != "auc")
    base = alt.Chart(sweep).encode(_STRENGTH)
    y = alt.Y(f"{measure}:Q", title=None, scale=scale, axis=alt.Axis(format=style, tickCount=5))
    tooltip = [
        alt.Tooltip("prior_weight:Q", title="Strength"),
        alt.Tooltip(f"{measure}:Q", title=MEASURES[measure], format=".0%" if style == "%" else ".3f"),
    ]
    layers = [base.mark_line(color=BLUE, point={"color": BLUE, "size": 55}).encode(y, tooltip=tooltip)]
    if measure == "auc":
        band = base.mark_area(color=BLUE, opacity=0.15, tooltip=None)
        layers.insert(0, band.encode(alt.Y("lower:Q", title=None, scale=scale), alt.Y2("upper:Q")))
    if in_use is not None:
        mark = alt.Chart(pd.DataFrame({"prior_weight": [in_use]})).mark_rule(color=GREY, strokeDash=[5, 4])
        layers.append(mark.encode(_STRENGTH))
    heading = title(MEASURES[measure], note, is_simulated=is_simulated)
    return alt.LayerChart(layer=layers, title=heading, config=CONFIG, width=440, height=280)


def frequency_chart(results: RuleResults, prior_weight: float) -> alt.Chart:
    """The genes that the folds' models hold most often, at one strength."""
    at_strength = results.frequencies[results.frequencies["prior_weight"] == prior_weight]
    rows = at_strength.head(MOST_GENES).assign(role=lambda rows: rows["gene"].map(results.role))
    roles = {role: colour for role, colour in _ROLES.items() if role in set(rows["role"])}
    note = f"strength {prior_weight:g}, top {len(rows)} of {len(at_strength):,} genes"
    heading = title("Models that hold each gene", note, is_simulated=results.summary["is_simulated"])
    bars = alt.Chart(rows, title=heading, config=CONFIG, width=440, height=alt.Step(22), autosize=FIT_WIDTH)
    return bars.mark_bar().encode(
        alt.X(
            "frequency:Q",
            title=results.scheme,
            scale=alt.Scale(domain=[0, 1]),
            axis=alt.Axis(format="%", tickCount=5),
        ),
        alt.Y("gene:N", title=None, sort=None),
        alt.Color(
            "role:N",
            scale=colour_scale(roles),
            legend=alt.Legend(title=None, orient="bottom"),
        ),
        tooltip=tooltips(gene="Gene", frequency=("Models", ".0%")),
    )


def values_chart(results: RuleResults, gene: str) -> alt.LayerChart:
    """A dot for each training sample, and a dashed line at each cut."""
    rows = results.values[results.values["gene"] == gene].dropna().reset_index(drop=True)
    counts = rows["class"].value_counts()
    labels = {name: f"{name} (n = {counts.get(name, 0):,})" for name in results.classes}
    # Steps of the golden ratio spread the dots evenly, and alike on every run.
    rows = rows.assign(label=rows["class"].map(labels), offset=np.arange(len(rows)) * 0.618034 % 1)
    x = alt.X("value:Q", title="Expression", scale=alt.Scale(zero=False), axis=alt.Axis(grid=False))
    colours = alt.Scale(domain=list(labels.values()), range=list(PALETTE))
    dots = alt.Chart(rows).mark_circle(size=42, opacity=0.75)
    dots = dots.encode(
        x,
        alt.Y("label:N", title=None, sort=list(labels.values()), axis=alt.Axis(labelLimit=220, ticks=False)),
        alt.YOffset("offset:Q", scale=alt.Scale(domain=[-0.3, 1.3])),
        alt.Color("label:N", scale=colours, legend=None),
        tooltip=tooltips(sample_id="Sample", value=(gene, ".4~g")),
    )
    ranges = results.conditions[results.conditions["gene"] == gene]
    cuts = pd.DataFrame({"value": pd.concat([ranges["at_least"], ranges["below"]]).dropna().unique()})
    lines = alt.Chart(cuts).mark_rule(color=INK, strokeDash=[5, 4])
    lines = lines.encode(x, tooltip=tooltips(value=("Cut", ".4~g")))
    heading = title(gene, results.role(gene), "dashed: cuts", is_simulated=results.summary["is_simulated"])
    return alt.LayerChart(
        layer=[dots, lines],
        title=heading,
        config=CONFIG,
        width=440,
        height=70 * len(labels),
        autosize=FIT_WIDTH,
    )
