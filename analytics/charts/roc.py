"""How well a model and its baselines, or some markers, rank patients."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.relations import evenly_spaced
from oncohort.analytics.charts.style import CONFIG, FONT_SIZE, GREY, colour_scale, colours, title, tooltips
from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.stats.metrics import roc_points
from oncohort.analytics.text.wording import counted, with_interval

SHARE_AXIS = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=True)
MAX_CORNERS = 800
_RATES = ["false_positive_rate", "true_positive_rate"]
_DASHES = {"model": [1, 0], "tmb": [6, 3], "pdl1": [2, 2], "loris": [8, 3, 2, 3], "lightgbm": [4, 4]}


def roc_chart(results: ModelResults) -> alt.LayerChart:
    """Cross-validated. Each baseline's curve is that of the persons who have its inputs."""
    labels = {
        "model": f"Model: AUC {with_interval(*results.cross_validated('auc'))}, n = {results.n_patients:,}"
    }
    baselines = results.rows("model_baselines", "cross_validation")
    for row in baselines[baselines["baseline"].isin(_DASHES)].to_dict("records"):
        area = with_interval(row["auc"], row["lower"], row["upper"])
        labels[row["baseline"]] = f"{BASELINES[row['baseline']]}: {area}, n = {row['n_patients']:,}"
    rows = results.rows("model_roc_curves").sort_values(_RATES, ignore_index=True)
    points = rows[_RATES].assign(curve=rows["predictor"].map(labels), order=rows.index)

    heading = title(
        "ROC curve on held-out persons",
        f"{counted(results.n_patients, 'person')}, cross-validated",
        is_simulated=results.is_simulated,
    )
    styles = {label: (colours(_DASHES)[name], _DASHES[name]) for name, label in labels.items()}
    return _curves(points, styles, heading)


def marker_roc_chart(
    outcome: np.ndarray, scores: dict[str, np.ndarray], heading: alt.Title
) -> alt.LayerChart:
    """A curve for each score, under its label."""
    curves = []
    for label, score in scores.items():
        rates = roc_points(outcome, score)
        shown = pd.DataFrame(rates[evenly_spaced(len(rates), MAX_CORNERS)], columns=_RATES)
        curves.append(shown.assign(curve=label, order=shown.index))
    styles = {label: (colour, _DASHES["model"]) for label, colour in colours(scores).items()}
    return _curves(pd.concat(curves), styles, heading)


def _curves(
    points: pd.DataFrame, styles: dict[str, tuple[str, list[int]]], heading: alt.Title
) -> alt.LayerChart:
    """`styles` has each curve's colour and dashes."""
    x = alt.X("false_positive_rate:Q", title="False positive rate (1 - specificity)", axis=SHARE_AXIS)
    y = alt.Y("true_positive_rate:Q", title="True positive rate (sensitivity)", axis=SHARE_AXIS)
    legend = line_legend()
    colour = colour_scale({label: colour for label, (colour, _) in styles.items()})
    dash = alt.Scale(domain=list(styles), range=[dashes for _, dashes in styles.values()])
    curves = alt.Chart(points).mark_line(strokeWidth=2.2)
    curves = curves.encode(
        x,
        y,
        alt.Color("curve:N", scale=colour, legend=legend),
        alt.StrokeDash("curve:N", scale=dash, legend=legend),
        alt.Order("order:Q"),
        tooltip=tooltips(
            curve="Curve",
            true_positive_rate=("Sensitivity", ".0%"),
            false_positive_rate=("1 - specificity", ".0%"),
        ),
    )
    return alt.LayerChart(
        layer=[diagonal(x, y, _RATES), curves], title=heading, config=CONFIG, width=440, height=540
    )


def diagonal(x: alt.X, y: alt.Y, fields: list[str]) -> alt.Chart:
    ends = pd.DataFrame(dict.fromkeys(fields, (0, 1)))
    return alt.Chart(ends).mark_line(color=GREY, strokeWidth=1, tooltip=None, aria=False).encode(x, y)


def line_legend(orient: str = "bottom") -> alt.Legend:
    """Outside the plot and a line under another, so that at no width does it cross a curve or run off."""
    return alt.Legend(
        title=None,
        orient=orient,
        direction="vertical",
        labelFontSize=FONT_SIZE - 1,
        labelLimit=320,
        symbolSize=400,
        symbolStrokeWidth=2.5,
        symbolType="stroke",
    )
