"""One patient's predicted survival."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.roc import SHARE_AXIS, line_legend
from oncohort.analytics.charts.style import BLUE, CONFIG, GREY, colour_scale, title, tooltips
from oncohort.analytics.charts.survival import month_ticks
from oncohort.analytics.text.wording import plain

_OWN, _AVERAGE = "This patient", "With no findings"


def predicted_curve_chart(
    own: pd.DataFrame, average: pd.DataFrame, endpoint: str, *, is_simulated: bool
) -> alt.LayerChart:
    """Both are rows of `TrainedModel.curves`: the patient's, and those of their cancer type alone."""
    last = own["months"].max()
    x = alt.X("months:Q", title="Months").scale(domain=[0, last], nice=False).axis(values=month_ticks(last))
    y = alt.Y("survival:Q", title=plain(endpoint), axis=SHARE_AXIS).scale(domain=[0, 1])
    points = pd.concat([average.assign(curve=_AVERAGE), own.assign(curve=_OWN)], ignore_index=True)
    colour = alt.Color("curve:N", scale=colour_scale({_OWN: BLUE, _AVERAGE: GREY}), legend=line_legend("top"))
    tooltip = tooltips(
        curve="Curve",
        months=("Months", "d"),
        survival=(plain(endpoint), ".0%"),
        lower=("95% band from", ".0%"),
        upper=("95% band to", ".0%"),
    )
    band = alt.Chart(own.reset_index(drop=True)).mark_area(color=BLUE, opacity=0.14, tooltip=None, aria=False)
    layers = [
        band.encode(x, alt.Y("lower:Q", title=plain(endpoint)), alt.Y2("upper:Q")),
        alt.Chart(points).mark_line(strokeWidth=2.2).encode(x, y, colour, tooltip=tooltip),
    ]
    heading = title("Predicted curve", "with its 95% band", is_simulated=is_simulated)
    return alt.LayerChart(layer=layers, title=heading, config=CONFIG, width=440, height=360)
