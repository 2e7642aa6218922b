"""Which genes are mutated together, and which apart."""

import altair as alt
import numpy as np

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    FIT_WIDTH,
    GREY,
    INK,
    VERMILION,
    colour_scale,
    title,
    tooltips,
)
from oncohort.analytics.comparison import GenePairs
from oncohort.analytics.stats.multiple_tests import SIGNIFICANT_Q
from oncohort.analytics.text.wording import counted

#: The odds ratio, or its inverse, at which a cell has its full colour.
STRONGEST_RATIO = 8
_TENDENCIES = {"Together": VERMILION, "Mutually exclusive": BLUE, "Not testable": GREY}


def pairs_chart(found: GenePairs) -> alt.LayerChart:
    """A triangle of the pairs, deeper where the odds ratio is further from 1. A dot marks a small q."""
    ratio = found.pairs["odds_ratio"]
    pairs = found.pairs.assign(
        tendency=np.select([ratio >= 1, ratio < 1], list(_TENDENCIES)[:2], "Not testable"),
        strength=(np.abs(np.log(ratio)) / np.log(STRONGEST_RATIO)).clip(0.04, 1).fillna(0.25),
    )
    plain_axis = {"title": None, "ticks": False, "domain": False, "grid": False, "labelOverlap": False}
    base = alt.Chart(pairs).encode(
        alt.X(
            "gene:N",
            scale=alt.Scale(domain=found.genes[:-1], padding=0.06),
            axis=alt.Axis(labelAngle=-45, **plain_axis),
        ),
        alt.Y("other:N", scale=alt.Scale(domain=found.genes[1:], padding=0.06), axis=alt.Axis(**plain_axis)),
        tooltip=tooltips(
            gene="Gene",
            other="With",
            n_both=("Both", ",d"),
            odds_ratio=("Odds ratio", ".2f"),
            q=("q", ".2~g"),
        ),
    )
    shown = {
        name: colour for name, colour in _TENDENCIES.items() if name != "Not testable" or ratio.isna().any()
    }
    cells = base.mark_rect(cornerRadius=2).encode(
        alt.Color("tendency:N", scale=colour_scale(shown), legend=alt.Legend(title=None, orient="top-right")),
        alt.FillOpacity("strength:Q", scale=None),
    )
    dots = base.transform_filter(f"isValid(datum.q) && datum.q < {SIGNIFICANT_Q}").mark_circle(
        color=INK, opacity=1, size=45
    )
    heading = title(
        "Co-occurrence and mutual exclusivity",
        counted(found.n_persons, "person"),
        "stratified by study" if found.is_stratified else None,
        f"a dot marks q < {SIGNIFICANT_Q}",
        is_simulated=found.is_simulated,
    )
    height = int(np.clip(30 * len(found.genes), 120, 760))
    return alt.LayerChart(
        layer=[cells, dots], title=heading, height=height, autosize=FIT_WIDTH, config=CONFIG
    )
