"""A model's ROC curve on held-out patients, beside those of single biomarkers."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.style import CONFIG, FONT_SIZE, GREY, colour_scale, colours, title
from oncohort.analytics.model_results import ModelResults
from oncohort.analytics.models.evaluation import BASELINES
from oncohort.analytics.wording import counted, plain, with_interval

_DASHES = dict(zip(["model", *BASELINES], [[1, 0], [7, 3], [2, 3]], strict=False))


def roc_chart(results: ModelResults) -> alt.LayerChart:
    """Each curve's legend entry gives its AUC, its 95% interval and its number of persons."""
    by_score = colours(["model", *BASELINES])
    labels, frames = {}, []
    for score, curve in results.roc_curves.items():
        name = "Model" if score == "model" else f"{plain(score)} alone"
        labels[score] = f"{name}: AUC {with_interval(*curve.auc)}, n = {curve.n_persons:,}"
        frames.append(curve.points.rename_axis("order").reset_index().assign(curve=labels[score]))

    rate = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=True)
    x = alt.X("false_positive_rate:Q", title="False positive rate (1 - specificity)", axis=rate)
    y = alt.Y("true_positive_rate:Q", title="True positive rate (sensitivity)", axis=rate)
    legend = alt.Legend(
        title=None,
        orient="bottom-right",
        labelFontSize=FONT_SIZE - 1,
        labelLimit=320,
        symbolSize=400,
        symbolStrokeWidth=2.5,
        symbolType="stroke",
    )
    colour = colour_scale({label: by_score[score] for score, label in labels.items()})
    dash = alt.Scale(domain=list(labels.values()), range=[_DASHES.get(score, [4, 4]) for score in labels])
    curves = alt.Chart(pd.concat(frames)).mark_line(strokeWidth=2.2)
    curves = curves.encode(
        x,
        y,
        alt.Color("curve:N", scale=colour, legend=legend),
        alt.StrokeDash("curve:N", scale=dash, legend=legend),
        alt.Order("order:Q"),
        tooltip=[
            alt.Tooltip("curve:N", title="Curve"),
            alt.Tooltip("true_positive_rate:Q", title="Sensitivity", format=".0%"),
            alt.Tooltip("false_positive_rate:Q", title="1 - specificity", format=".0%"),
        ],
    )
    diagonal = pd.DataFrame({"false_positive_rate": [0, 1], "true_positive_rate": [0, 1]})
    chance = alt.Chart(diagonal).mark_line(color=GREY, strokeWidth=1, tooltip=None, aria=False).encode(x, y)
    heading = title(
        "ROC curve on held-out persons",
        f"{counted(results.n_persons, 'person')}, cross-validated",
        is_simulated=results.is_simulated,
    )
    return alt.LayerChart(layer=[chance, curves], title=heading, config=CONFIG, width=440, height=500)
