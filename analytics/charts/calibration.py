"""Whether a model's probabilities can be taken at face value, and what acting on them would gain."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.roc import SHARE_AXIS, diagonal, line_legend
from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    GREY,
    PALETTE,
    VERMILION,
    colour_scale,
    colours,
    title,
    tooltips,
)
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.text.wording import counted


def calibration_chart(results: ModelResults) -> alt.LayerChart:
    """Cross-validated with intervals, and the largest left-out studies without."""
    pooled = results.rows("model_calibration", "cross_validation").assign(curve="Cross-validated")
    left_out = results.rows("model_calibration", "leave_study_out")
    largest = left_out.groupby("cohort")["n_patients"].sum().nlargest(len(PALETTE) - 1).index
    left_out = left_out[left_out["cohort"].isin(largest)]
    points = pd.concat([pooled, left_out.assign(curve=left_out["cohort"].map("{}, left out".format))])

    x = alt.X("expected:Q", title="Predicted probability", axis=SHARE_AXIS)
    y = alt.Y("observed:Q", title="Observed share", axis=SHARE_AXIS)
    colour = alt.Color("curve:N", scale=colour_scale(colours(points["curve"].unique())), legend=line_legend())
    tooltip = tooltips(
        curve="Tested",
        expected=("Predicted", ".0%"),
        observed=("Observed", ".0%"),
        n_patients=("Persons", ",d"),
    )
    own = alt.Chart(pooled).encode(x, tooltip=tooltip)
    layers = [
        diagonal(x, y, ["expected", "observed"]),
        alt.Chart(points).mark_line(strokeWidth=1.5).encode(x, y, colour, tooltip=tooltip),
        own.mark_rule(color=BLUE).encode(y="lower:Q", y2="upper:Q"),
        own.mark_circle(color=BLUE, opacity=1, size=55).encode(y),
    ]
    note = f"{counted(results.n_patients, 'person')}; bars are 95% intervals"
    heading = title("Calibration", note, is_simulated=results.is_simulated)
    return alt.LayerChart(layer=layers, title=heading, config=CONFIG, width=440, height=540)


def survival_calibration_chart(results: ModelResults) -> alt.LayerChart:
    """Cross-validated, at each time. What is observed is Kaplan and Meier's estimate."""
    rows = results.rows("model_calibration", "cross_validation").sort_values("months")
    points = rows.assign(curve=rows["months"].map("At {:.0f} months".format))
    x = alt.X("expected:Q", title="Predicted survival", axis=SHARE_AXIS)
    y = alt.Y("observed:Q", title="Observed survival", axis=SHARE_AXIS)
    scale = colour_scale(colours(points["curve"].unique()))
    tooltip = tooltips(
        curve="Time",
        expected=("Predicted", ".0%"),
        observed=("Observed", ".0%"),
        n_patients=("Persons", ",d"),
    )
    colour = alt.Color("curve:N", scale=scale, legend=line_legend())
    own = alt.Chart(points).encode(x, colour, tooltip=tooltip)
    layers = [
        diagonal(x, y, ["expected", "observed"]),
        own.mark_line(strokeWidth=1.5).encode(y),
        own.mark_rule().encode(y="lower:Q", y2="upper:Q"),
        own.mark_circle(opacity=1, size=45).encode(y),
    ]
    note = f"{counted(results.n_patients, 'person')}, cross-validated; bars are 95% intervals"
    heading = title("Calibration", note, is_simulated=results.is_simulated)
    return alt.LayerChart(layer=layers, title=heading, config=CONFIG, width=440, height=540)


def decision_chart(results: ModelResults) -> alt.Chart:
    names = {
        "net_benefit": "Select by the model",
        "net_benefit_of_all": "Select everyone",
        "none": "Select nobody",
    }
    rows = results.rows("model_decision_curves").assign(none=0.0).rename(columns=names)
    points = rows.melt("threshold", list(names.values()), "strategy", "net_benefit")
    top = results.n_with_outcome / results.n_patients
    scale = colour_scale(dict(zip(names.values(), [BLUE, VERMILION, GREY], strict=True)))
    note = f"{counted(results.n_patients, 'person')}, cross-validated"
    heading = title("Decision curve", note, is_simulated=results.is_simulated)
    chart = alt.Chart(points, title=heading, config=CONFIG, width=440, height=460)
    return chart.mark_line(strokeWidth=2.2, clip=True).encode(
        alt.X("threshold:Q", title="Threshold probability").axis(format="%"),
        alt.Y("net_benefit:Q", title="Net benefit").scale(domain=[-top / 5, top * 1.05], nice=False),
        alt.Color("strategy:N", scale=scale, legend=line_legend()),
        tooltip=tooltips(threshold=("Threshold", ".0%"), net_benefit=("Net benefit", ".3f")),
    )
