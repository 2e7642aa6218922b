"""A model's network: the outcome on the left, and its features in a column with the arcs among them."""

from collections.abc import Iterator

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    FONT_SIZE,
    GREY,
    INK,
    VERMILION,
    colour_scale,
    title,
    tooltips,
)
from oncohort.analytics.models.patient.labels import node_label
from oncohort.analytics.models.patient.results import ModelResults

#: The bootstrap strength from which Hozumi and Shimizu call an edge strong.
STRONG = 0.85
_WITH_OUTCOME, _STRONG, _OTHER = "With the outcome", f"Bootstrap strength over {STRONG}", "Other"
_KINDS = {_WITH_OUTCOME: BLUE, _STRONG: VERMILION, _OTHER: GREY}

# Horizontal positions, from 0 to 1. Every arc arrives level, so that its arrowhead fits at any width.
_OUTCOME_BOX, _FEATURE_BOX = (0.0, 0.27), (0.47, 0.74)
_ARROW_LENGTH = 0.018
_BOX_HEIGHT = 0.68
_ALONG = np.linspace(0, 1, 25)


def network_chart(results: ModelResults) -> alt.LayerChart:
    """Thicker arcs carry more mutual information, and strong ones between features are coloured."""
    edges, outcome = _with_strengths(results), results.outcome
    features = _in_tree_order(edges, outcome, list(results.rows("model_missingness")["feature"].unique()))
    rows: dict[str, float] = {feature: row for row, feature in enumerate(features)}
    rows[outcome] = (len(features) - 1) / 2

    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[len(features) - 0.5, -0.5], nice=False, zero=False))
    nodes = alt.Chart(_nodes(outcome, rows))
    boxes = nodes.mark_rect(
        cornerRadius=7, fill=GREY, fillOpacity=0.14, stroke=GREY, strokeWidth=0.7, tooltip=None, aria=False
    )
    layers = [
        *(_arc_layers(pd.concat(_arcs(edges, outcome, rows)), x, y) if len(edges) else []),
        boxes.encode(x, y, alt.X2("right:Q"), alt.Y2("bottom:Q")),
        nodes.mark_text(color=INK, fontSize=FONT_SIZE, tooltip=None).encode(
            x="centre:Q", y="row:Q", text="name:N"
        ),
    ]
    heading = title("Network", "thicker arcs carry more information", is_simulated=results.is_simulated)
    return alt.LayerChart(
        layer=layers, title=heading, config=CONFIG, width=520, height=max(460, 36 * len(rows))
    )


def _with_strengths(results: ModelResults) -> pd.DataFrame:
    edges, pairs = results.rows("model_edges"), results.rows("model_edge_strengths")
    of_pair = {frozenset(pair): strength for *pair, strength in pairs[["a", "b", "bootstrap"]].to_numpy()}
    strengths = [of_pair.get(frozenset(pair), np.nan) for pair in edges[["parent", "child"]].to_numpy()]
    return edges.assign(strength=np.array(strengths, dtype=float))


def _arc_layers(arcs: pd.DataFrame, x: alt.X, y: alt.Y) -> list[alt.Chart]:
    colour = alt.Color("kind:N", scale=colour_scale({k: _KINDS[k] for k in _KINDS if k in set(arcs["kind"])}))
    legend = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolStrokeWidth=3, labelLimit=240)
    tooltip = tooltips(
        arc="Arc", weight=("Information (nats)", ".4f"), strength=("Bootstrap strength", ".2f")
    )
    drawn = alt.Chart(arcs).encode(x, y, colour.legend(legend), tooltip=tooltip)
    width = alt.StrokeWidth("weight:Q", legend=None).scale(range=[1.2, 5.5])
    arrows = drawn.transform_filter("datum.along == 1").mark_point(
        filled=True, size=130, opacity=1, aria=False
    )
    return [
        drawn.mark_line().encode(alt.Detail("arc:N"), alt.Order("along:Q"), width),
        arrows.encode(alt.Shape("arrow:N", scale=None, legend=None)),
    ]


def _in_tree_order(edges: pd.DataFrame, outcome: str, features: list[str]) -> list[str]:
    """Each feature after a parent, which keeps arcs short; otherwise the most informative first."""
    weights = edges[edges["parent"] == outcome].set_index("child")["weight"]
    ranked = sorted(features, key=lambda feature: (-weights.get(feature, 0), feature))
    parents = edges[edges["parent"] != outcome].set_index("child")["parent"].to_dict()

    def descend(parent: str | None) -> Iterator[str]:
        for feature in ranked:
            if parents.get(feature) == parent:
                yield feature
                yield from descend(feature)

    return list(descend(None))


def _arcs(edges: pd.DataFrame, outcome: str, rows: dict[str, float]) -> Iterator[pd.DataFrame]:
    ease = (1 - np.cos(np.pi * _ALONG)) / 2
    for parent, child, weight, strength in edges[["parent", "child", "weight", "strength"]].to_numpy():
        start, end, kind, arrow = rows[parent], rows[child], _WITH_OUTCOME, "triangle-left"
        if parent == outcome:
            x = np.interp(_ALONG, [0, 1], [_OUTCOME_BOX[1], _FEATURE_BOX[0] - _ARROW_LENGTH])
            arrow = "triangle-right"
        elif child == outcome:
            x = np.interp(_ALONG, [0, 1], [_FEATURE_BOX[0], _OUTCOME_BOX[1] + _ARROW_LENGTH])
        else:
            kind = _STRONG if strength > STRONG else _OTHER
            # Leaving low and arriving high keeps a feature's two kinds of arc apart.
            start, end = start + 0.16, end - 0.1
            reach = (0.98 - _FEATURE_BOX[1]) * (abs(end - start) / len(rows)) ** 0.5
            x = _FEATURE_BOX[1] + _ARROW_LENGTH * _ALONG + reach * np.sin(np.pi * _ALONG)
        name = f"{node_label(parent, outcome)} → {node_label(child, outcome)}"
        path = pd.DataFrame({"along": _ALONG, "x": x, "y": start + (end - start) * ease})
        yield path.assign(arc=name, weight=weight, strength=strength, kind=kind, arrow=arrow)


def _nodes(outcome: str, rows: dict[str, float]) -> pd.DataFrame:
    nodes = pd.DataFrame(
        [
            (node_label(node, outcome), row, *(_OUTCOME_BOX if node == outcome else _FEATURE_BOX))
            for node, row in rows.items()
        ],
        columns=["name", "row", "x", "right"],
    )
    return nodes.assign(
        centre=(nodes["x"] + nodes["right"]) / 2,
        y=nodes["row"] - _BOX_HEIGHT / 2,
        bottom=nodes["row"] + _BOX_HEIGHT / 2,
    )
