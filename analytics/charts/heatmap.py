"""Several numbers, such as genes' expression, for each person or sample of some groups."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.relations import evenly_spaced
from oncohort.analytics.charts.style import BLUE, CONFIG, VERMILION, colour_scale, colours

MAX_COLUMNS = 200
#: Values beyond this many standard deviations get the last colour.
_WIDEST = 2.5
_WIDTH, _ROW_HEIGHT = 620, 17


def heatmap_chart(values: pd.DataFrame, groups: pd.Series, heading: alt.Title) -> alt.VConcatChart:
    """A row for each column of `values`, standardized. Within a group, persons are in order of their mean."""
    scores = ((values - values.mean()) / values.std()).fillna(0).where(values.notna())
    order = np.lexsort([scores.mean(axis=1), groups.cat.codes])
    order = order[evenly_spaced(len(order), MAX_COLUMNS)]
    scores, shown = scores.iloc[order], groups.iloc[order]
    # A gap sets the groups apart.
    left = np.arange(len(order)) + pd.factorize(shown)[0] * len(order) / 100
    cells = pd.DataFrame(
        {
            "left": np.repeat(left, scores.shape[1]),
            "name": np.tile(scores.columns, len(order)),
            "score": scores.to_numpy().ravel().round(2),
        }
    ).dropna()
    x = alt.X("left:Q", axis=None, scale=alt.Scale(domain=[0, left[-1] + 1], nice=False))
    legend = alt.Legend(title=groups.name or None, orient="top", labelLimit=260, columns=3, titleLimit=400)
    track = alt.Chart(
        pd.DataFrame({"left": left, "group": shown.astype(str).to_numpy()}), width=_WIDTH, height=14
    )
    shades = alt.Scale(
        domain=[-_WIDEST, 0, _WIDEST], range=[BLUE, "#F2F2F2", VERMILION], clamp=True, interpolate="lab"
    )
    names = alt.Axis(title=None, ticks=False, domain=False, labelPadding=6, labelLimit=240)
    layers = [
        _tiles(track, x).encode(
            color=alt.Color("group:N", scale=colour_scale(colours(groups.cat.categories)), legend=legend)
        ),
        _tiles(alt.Chart(cells, width=_WIDTH, height=_ROW_HEIGHT * scores.shape[1]), x).encode(
            y=alt.Y("name:N", scale=alt.Scale(domain=list(scores.columns)), axis=names),
            color=alt.Color("score:Q", scale=shades, legend=alt.Legend(title="z-score", gradientLength=100)),
        ),
    ]
    chart = alt.VConcatChart(vconcat=layers, spacing=4, title=heading, config=CONFIG)
    return chart.resolve_scale(color="independent")


def _tiles(chart: alt.Chart, x: alt.X) -> alt.Chart:
    # They overlap a little, so that no seam shows.
    return (
        chart.transform_calculate(right="datum.left + 1.05").mark_rect(aria=False).encode(x=x, x2="right:Q")
    )
