"""Gene sets and mutational signatures: by person, and between groups."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    FIT_WIDTH,
    GREY,
    INK,
    PALETTE,
    VERMILION,
    colour_scale,
    tooltips,
)
from oncohort.analytics.stats.multiple_tests import SIGNIFICANT_Q
from oncohort.analytics.stats.set_scores import z_scores
from oncohort.analytics.variables.scores.mutational import GOOD_FIT

MOST_SETS, MOST_SETS_TESTED, MOST_PERSONS = 60, 25, 400
_NAMES = alt.Axis(title=None, ticks=False, domain=False, labelLimit=420, labelPadding=8)
_OTHERS = "Others"


def scores_chart(scores: pd.DataFrame, heading: alt.Title) -> alt.Chart:
    """A heat map of a frame with a column per set. Persons are in the order of their mean score."""
    scores = scores.dropna(axis=1, how="all").iloc[:, :MOST_SETS]
    scaled = pd.DataFrame(z_scores(scores.to_numpy()), columns=scores.columns)
    drawn = _evenly_spaced(scaled.loc[scaled.mean(axis=1).sort_values().index])
    # A column per person, since Altair refuses a frame of over 5,000 rows.
    places = [f"{place:03}" for place in range(len(drawn))]
    rows = pd.DataFrame(drawn.round(2).T.to_numpy(), columns=places).assign(gene_set=drawn.columns)
    shades = alt.Scale(domain=[-2, 0, 2], range=[BLUE, "#F7F7F7", VERMILION], clamp=True, interpolate="rgb")
    return (
        alt.Chart(rows, title=heading, width=900, autosize=FIT_WIDTH, config=CONFIG)
        .transform_fold(places, as_=["place", "z"])
        .mark_rect(aria=False)
        .encode(
            alt.X("place:O", axis=_persons_axis(len(drawn), len(scores), "by mean score")),
            alt.Y("gene_set:N", sort=list(drawn.columns), axis=_NAMES),
            alt.Color("z:Q", scale=shades, legend=alt.Legend(title="SD from mean", titleColor=INK)),
            tooltip=tooltips(gene_set="Gene set", z=("SD from mean", ".2f")),
        )
        .properties(height=max(60, len(rows) * (16 if len(rows) > 12 else 30)))
    )


def gene_sets_chart(tests: pd.DataFrame, group: str, reference: str, heading: alt.Title) -> alt.LayerChart:
    """The sets with the smallest p-values in a table of estimates, in the order of their estimates."""
    rows = tests.head(MOST_SETS_TESTED).sort_values("estimate", ascending=False)
    sides = {f"Higher: {reference}": BLUE, f"Higher: {group}": VERMILION, f"q ≥ {SIGNIFICANT_Q}": GREY}
    lower, higher, neither = sides
    side = np.select([rows["q_value"] >= SIGNIFICANT_Q, rows["estimate"] > 0], [neither, higher], lower)
    base = alt.Chart(rows.assign(side=side)).encode(
        alt.Y("term:N", scale=alt.Scale(domain=list(rows["term"])), axis=_NAMES),
        alt.Color("side:N", scale=colour_scale(sides), legend=alt.Legend(title=None, orient="top")),
    )
    name = ["Mean z-statistic less that of other genes (95% CI)", f"Above 0 is higher in: {group}"]
    across = alt.X("estimate:Q", title=name, axis=alt.Axis(tickCount=6))
    tooltip = tooltips(
        term="Gene set",
        n_genes_found=("Genes found", "d"),
        p_value=("p", ".2~g"),
        q_value=("q", ".2~g"),
        leading_genes="Leading genes",
    )
    layers = [
        alt.Chart(pd.DataFrame({"estimate": [0]})).mark_rule(color=GREY, strokeDash=[4, 4]).encode(across),
        base.mark_rule(strokeWidth=1.5).encode(x="lower:Q", x2="upper:Q"),
        base.mark_circle(size=80, opacity=1).encode(across, tooltip=tooltip),
    ]
    return alt.LayerChart(
        layer=layers, title=heading, width=860, height=22 * len(rows) + 10, autosize=FIT_WIDTH, config=CONFIG
    )


def signatures_chart(
    shares: pd.DataFrame, n_calls: pd.Series, cosine: pd.Series, heading: alt.Title
) -> alt.VConcatChart:
    """Each person's substitutions, their shares by signature, and the quality of the fit."""
    named = list(shares.mean().nlargest(len(PALETTE)).loc[lambda means: means > 0].index)
    parts = shares[named].assign(**{_OTHERS: shares.drop(columns=named).sum(axis=1)})
    persons = parts.assign(n_calls=n_calls, cosine=cosine).sort_values([*named, "n_calls"], ascending=False)
    persons = _evenly_spaced(persons).assign(place=lambda rows: np.arange(len(rows)))
    bars = persons.melt("place", list(parts.columns), "signature", "share").query("share > 0")
    bars["order"] = bars["signature"].map(list(parts.columns).index)
    fills = dict(zip(named, PALETTE, strict=False)) | {_OTHERS: GREY}
    places = alt.Scale(domain=list(range(len(persons))), paddingInner=0, type="band")
    across = alt.X("place:O", scale=places, axis=None)
    points = alt.Chart(persons[["place", "n_calls", "cosine"]], width=760, height=70).mark_circle(
        size=14, color=INK, aria=False
    )
    stacks = alt.Chart(bars, width=760, height=240).mark_bar(aria=False)
    poor = alt.Chart(pd.DataFrame({"cosine": [GOOD_FIT]})).mark_rule(color=GREY, strokeDash=[4, 4])
    fit = alt.Y("cosine:Q", title="Fit (cosine)", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=3))
    calls = alt.Axis(values=[10**power for power in range(7)], format="~s")
    below = _persons_axis(len(persons), len(shares), f"by {named[0]}")
    legend = alt.Legend(title=None, orient="bottom", columns=4)
    panels = [
        points.encode(across, alt.Y("n_calls:Q", title="Substitutions", axis=calls).scale(type="log")),
        stacks.encode(
            across,
            alt.Y("share:Q", title="Share", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")),
            alt.Color("signature:N", scale=colour_scale(fills), legend=legend),
            alt.Order("order:Q"),
            tooltip=tooltips(signature="Signature", share=("Share", ".0%")),
        ),
        points.encode(alt.X("place:O", scale=places, axis=below), fit) + poor.encode(fit),
    ]
    return alt.VConcatChart(vconcat=panels, title=heading, spacing=12, autosize=FIT_WIDTH, config=CONFIG)


def _evenly_spaced(persons: pd.DataFrame) -> pd.DataFrame:
    """More columns than this would be thinner than a pixel."""
    return persons.iloc[np.linspace(0, len(persons) - 1, min(len(persons), MOST_PERSONS)).round().astype(int)]


def _persons_axis(n_drawn: int, n_persons: int, order: str) -> alt.Axis:
    some = f" ({n_drawn} evenly spaced, of {n_persons:,})" if n_drawn < n_persons else ""
    return alt.Axis(title=f"Persons, {order}{some}", labels=False, ticks=False, domain=False)
