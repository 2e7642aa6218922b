"""The section's own figures."""

import altair as alt
import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from oncohort.analytics.charts.roc import diagonal
from oncohort.analytics.charts.style import BLUE, CONFIG, GREY, INK, VERMILION, colour_scale, colours, title
from oncohort.analytics.reports.immunotherapy.trials import Trial
from oncohort.analytics.stats.metrics import auc
from oncohort.analytics.text.wording import with_interval

EDGE_KINDS = {"Strong, and in the TAN": BLUE, "Strong, not in the TAN": VERMILION, "In the TAN only": GREY}
_BIN = 0.02


def spread_chart(
    trials: dict[str, Trial], published: dict[str, float], is_simulated: bool
) -> alt.VConcatChart:
    """A histogram of each model's test AUCs, with the published one as a line."""
    panels = []
    for name, trial in trials.items():
        counts, edges = np.histogram(trial.aucs["test"], np.arange(0, 1 + _BIN, _BIN))
        bins = pd.DataFrame({"auc": edges[:-1], "end": edges[1:], "splits": counts}).query("splits > 0")
        x = alt.X("auc:Q", title="Test AUC" if name == list(trials)[-1] else None).axis(grid=False)
        x = x.scale(domain=[min(0.3, bins["auc"].min()), max(0.9, bins["end"].max())])
        bars = alt.Chart(bins).mark_rect(color=BLUE, stroke="white")
        y = alt.Y("splits:Q", title="Splits").axis(tickCount=3, minExtent=30)
        line = alt.Chart(pd.DataFrame({"auc": [published[name]], "text": [f"Paper: {published[name]:.3f}"]}))
        panels.append(
            alt.layer(
                bars.encode(x, y, x2="end:Q", y2=alt.datum(0)),
                line.mark_rule(color=VERMILION, strokeWidth=2).encode(x),
                line.mark_text(align="left", dx=5, color=VERMILION).encode(x, alt.YValue(8), text="text:N"),
                title=alt.Title(name, anchor="start", color=INK, fontSize=13, fontWeight="normal"),
            ).properties(width=640, height=80)
        )
    heading = title("The same method on many splits", is_simulated=is_simulated)
    return alt.vconcat(*panels, title=heading, config=CONFIG).resolve_scale(x="shared")


def roc_chart(trials: dict[str, Trial], is_simulated: bool) -> alt.LayerChart:
    """Each model's ROC curve on the test patients of the first split."""
    curves = {}
    for name, trial in trials.items():
        rows = trial.splits[0]["test"]
        tested = trial.benefit[rows], trial.scores[0, rows]
        label = f"{name}: AUC {with_interval(*auc(*tested))}"
        curves[label] = pd.DataFrame(dict(zip("xy", roc_curve(*tested), strict=False))).assign(curve=label)
    x, y = alt.X("x:Q", title="1 - specificity"), alt.Y("y:Q", title="Sensitivity")
    colour = alt.Color("curve:N", scale=colour_scale(colours(curves))).legend(title=None, labelLimit=400)
    lines = alt.Chart(pd.concat(curves.values()).reset_index()).mark_line()
    return alt.LayerChart(
        layer=[diagonal(x, y, ["x", "y"]), lines.encode(x, y, colour, order="index:Q")],
        title=title("ROC curves of one split", f"{len(rows)} test patients", is_simulated=is_simulated),
        config=CONFIG,
        width=320,
        height=320,
    )


def graph_chart(nodes: list[str], edges: pd.DataFrame, name: str, is_simulated: bool) -> alt.FacetChart:
    """Nodes on a circle, once for each `method`. An edge joins `a` and `b`, and has a `kind`."""
    angles = 2 * np.pi * np.arange(len(nodes)) / len(nodes)
    places = pd.DataFrame({"x": np.sin(angles), "y": np.cos(angles)}, index=nodes)
    lines = edges.join(places, on="a").join(places.add_suffix("2"), on="b")
    points = places.reset_index(names="node").merge(edges[["method"]].drop_duplicates(), how="cross")
    scale = alt.Scale(domain=[-1.45, 1.45], nice=False)
    drawn = alt.Chart().encode(alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale))
    legend = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolStrokeWidth=3)
    colour = alt.Color("kind:N", scale=colour_scale(EDGE_KINDS), legend=legend)
    of_nodes = drawn.transform_filter("isValid(datum.node)")
    layers = alt.layer(
        drawn.transform_filter("isValid(datum.kind)")
        .mark_rule(strokeWidth=2.5)
        .encode(colour, x2="x2:Q", y2="y2:Q"),
        of_nodes.mark_circle(size=150, color=INK, opacity=1),
        of_nodes.transform_calculate(x="datum.x * 1.32", y="datum.y * 1.16")
        .mark_text(fontSize=13, color=INK)
        .encode(text="node:N"),
        data=pd.concat([lines, points]),
    ).properties(width=380, height=380)
    column = alt.Column("method:N", title=None, header=alt.Header(labelFontSize=13))
    return layers.facet(column=column).properties(title=title(name, is_simulated=is_simulated), config=CONFIG)
