"""A classifier's network: the outcome on the left, and its features in a column with the arcs among them."""

from collections.abc import Iterator

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import BLUE, CONFIG, FONT_SIZE, GREY, INK, VERMILION, colour_scale, title
from oncohort.analytics.model_results import ModelResults
from oncohort.analytics.wording import plain

FROM_OUTCOME, BETWEEN_FEATURES = "Outcome to feature", "Feature to feature"

# Across the chart, from 0 to 1. Every arc arrives level, so that its arrowhead fits at any width.
_OUTCOME_BOX, _FEATURE_BOX = (0.0, 0.25), (0.53, 0.77)
_ARROW_LENGTH = 0.018
_BOX_HEIGHT = 0.68
_ALONG = np.linspace(0, 1, 25)


def network_chart(results: ModelResults) -> alt.LayerChart:
    """Thicker arcs carry more mutual information."""
    edges, outcome = results.edges, results.outcome
    rows: dict[str, float] = {feature: row for row, feature in enumerate(_in_tree_order(edges, outcome))}
    n_features = len(rows)
    rows[outcome] = (n_features - 1) / 2

    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[n_features - 0.5, -0.5], nice=False, zero=False))
    arcs = pd.concat(_arcs(edges, outcome, rows))
    kinds = {FROM_OUTCOME: BLUE, BETWEEN_FEATURES: VERMILION}
    colour = alt.Color("kind:N", scale=colour_scale({k: kinds[k] for k in kinds if k in set(arcs["kind"])}))
    legend = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolStrokeWidth=3, labelLimit=240)
    tooltip = [
        alt.Tooltip("arc:N", title="Arc"),
        alt.Tooltip("weight:Q", title="Information (nats)", format=".4f"),
    ]
    drawn = alt.Chart(arcs).encode(x, y, colour.legend(legend), tooltip=tooltip)
    lines = drawn.mark_line().encode(
        alt.Detail("arc:N"),
        alt.Order("along:Q"),
        alt.StrokeWidth("weight:Q", legend=None).scale(range=[1.2, 5.5]),
    )
    arrows = drawn.transform_filter("datum.along == 1").mark_point(
        filled=True, size=130, opacity=1, aria=False
    )

    nodes = alt.Chart(_nodes(outcome, rows))
    boxes = nodes.mark_rect(
        cornerRadius=7, fill=GREY, fillOpacity=0.14, stroke=GREY, strokeWidth=0.7, tooltip=None, aria=False
    )
    names = nodes.mark_text(color=INK, fontSize=FONT_SIZE, tooltip=None)
    layers = [
        lines,
        arrows.encode(alt.Shape("arrow:N", scale=None, legend=None)),
        boxes.encode(x, y, alt.X2("right:Q"), alt.Y2("bottom:Q")),
        names.encode(x="centre:Q", y="row:Q", text="name:N"),
    ]
    heading = title("Network", "thicker arcs carry more information", is_simulated=results.is_simulated)
    return alt.LayerChart(
        layer=layers, title=heading, config=CONFIG, width=520, height=max(500, 36 * n_features)
    )


def _in_tree_order(edges: pd.DataFrame, outcome: str) -> Iterator[str]:
    """Each feature before its descendants, which keeps arcs short; otherwise the most informative first."""
    features = edges[edges["parent"] == outcome].sort_values(["weight", "child"], ascending=[False, True])
    parents = edges[edges["parent"] != outcome].set_index("child")["parent"].to_dict()

    def descend(parent: str | None) -> Iterator[str]:
        for feature in features["child"]:
            if parents.get(feature) == parent:
                yield feature
                yield from descend(feature)

    return descend(None)


def _arcs(edges: pd.DataFrame, outcome: str, rows: dict[str, float]) -> Iterator[pd.DataFrame]:
    ease = (1 - np.cos(np.pi * _ALONG)) / 2
    for parent, child, weight in edges[["parent", "child", "weight"]].itertuples(index=False):
        start, end = rows[parent], rows[child]
        if parent == outcome:
            kind, arrow = FROM_OUTCOME, "triangle-right"
            x = np.interp(_ALONG, [0, 1], [_OUTCOME_BOX[1], _FEATURE_BOX[0] - _ARROW_LENGTH])
        else:
            kind, arrow = BETWEEN_FEATURES, "triangle-left"
            # Leaving low and arriving high keeps a feature's two kinds of arc apart.
            start, end = start + 0.16, end - 0.1
            reach = (0.98 - _FEATURE_BOX[1]) * (abs(end - start) / len(rows)) ** 0.5
            x = _FEATURE_BOX[1] + _ARROW_LENGTH * _ALONG + reach * np.sin(np.pi * _ALONG)
        path = pd.DataFrame({"along": _ALONG, "x": x, "y": start + (end - start) * ease})
        yield path.assign(arc=f"{plain(parent)} → {plain(child)}", weight=weight, kind=kind, arrow=arrow)


def _nodes(outcome: str, rows: dict[str, float]) -> pd.DataFrame:
    nodes = pd.DataFrame(
        [
            (plain(node), row, *(_OUTCOME_BOX if node == outcome else _FEATURE_BOX))
            for node, row in rows.items()
        ],
        columns=["name", "row", "x", "right"],
    )
    return nodes.assign(
        centre=(nodes["x"] + nodes["right"]) / 2,
        y=nodes["row"] - _BOX_HEIGHT / 2,
        bottom=nodes["row"] + _BOX_HEIGHT / 2,
    )
