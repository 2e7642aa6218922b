"""How well a model ranks patients, beside its baselines."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.style import CONFIG, FONT_SIZE, GREY, colour_scale, colours, title, tooltips
from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.text.wording import counted, with_interval

SHARE_AXIS = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=True)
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
    rates = ["false_positive_rate", "true_positive_rate"]
    rows = results.rows("model_roc_curves").sort_values(rates, ignore_index=True)
    points = rows[rates].assign(curve=rows["predictor"].map(labels), order=rows.index)

    x = alt.X("false_positive_rate:Q", title="False positive rate (1 - specificity)", axis=SHARE_AXIS)
    y = alt.Y("true_positive_rate:Q", title="True positive rate (sensitivity)", axis=SHARE_AXIS)
    legend = line_legend()
    colour = colour_scale({label: colours(_DASHES)[name] for name, label in labels.items()})
    dash = alt.Scale(domain=list(labels.values()), range=[_DASHES[name] for name in labels])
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
    heading = title(
        "ROC curve on held-out persons",
        f"{counted(results.n_patients, 'person')}, cross-validated",
        is_simulated=results.is_simulated,
    )
    return alt.LayerChart(
        layer=[diagonal(x, y, rates), curves], title=heading, config=CONFIG, width=440, height=460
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
