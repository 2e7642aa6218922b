"""Effect against significance, for a test of every gene."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    GREY,
    INK,
    VERMILION,
    colour_scale,
    colours,
    ratio_axis,
    title,
)
from oncohort.analytics.comparison import Contrast
from oncohort.analytics.stats.multiple_tests import SIGNIFICANT_Q
from oncohort.analytics.survival import GeneScreen
from oncohort.analytics.text.wording import counted, mid_sentence, plain

MAX_POINTS = 1500
N_LABELS = 12
#: A ratio of zero or infinity is drawn here.
WIDEST_RATIO = 100
_NEITHER = f"q ≥ {SIGNIFICANT_Q}"
_BY_STUDY = "stratified by study"


def screen_chart(screen: GeneScreen) -> alt.LayerChart:
    """Each gene's hazard ratio and log-rank p-value."""
    heading = title(
        f"Mutations and {plain(screen.endpoint).lower()}",
        f"{counted(len(screen.genes), 'gene')} in {counted(screen.n_persons, 'person')}",
        _BY_STUDY if screen.is_stratified else None,
        is_simulated=screen.is_simulated,
    )
    sides = {"Longer if mutated": BLUE, "Shorter if mutated": VERMILION}
    return _volcano(screen.genes, "hazard_ratio", "Hazard ratio, mutated against wild type", sides, heading)


def enrichment_chart(contrast: Contrast) -> alt.LayerChart:
    """Each gene's odds ratio and p-value, from `gene_enrichment`."""
    axis = f"Odds ratio ({contrast.group} / {contrast.reference})"
    return _volcano(
        contrast.genes, "odds_ratio", axis, _sides(contrast, "More often"), _heading(contrast, "Mutations")
    )


def expression_chart(contrast: Contrast) -> alt.LayerChart:
    """Each gene's difference and p-value, from `expression_differences`."""
    unit = "standard deviations" if contrast.is_stratified else "the study's units"
    axis = f"Difference in {unit} ({contrast.group} \N{MINUS SIGN} {contrast.reference})"
    return _volcano(
        contrast.genes, "difference", axis, _sides(contrast, "Higher"), _heading(contrast, "Expression")
    )


def _sides(contrast: Contrast, word: str) -> dict[str, str]:
    by_group = colours(contrast.groups.persons["group"].cat.categories)
    return {f"{word}: {name}": by_group.get(name, INK) for name in [contrast.reference, contrast.group]}


def _heading(contrast: Contrast, what: str) -> alt.Title:
    return title(
        f"{what} by {mid_sentence(contrast.groups.split.title)}",
        counted(len(contrast.genes), "gene"),
        _BY_STUDY if contrast.is_stratified else None,
        is_simulated=contrast.groups.is_simulated,
    )


def _volcano(
    genes: pd.DataFrame, effect: str, axis: str, sides: dict[str, str], heading: alt.Title
) -> alt.LayerChart:
    points = _thinned(genes.dropna(subset="p")[["gene", effect, "p", "q"]])
    is_ratio = effect.endswith("ratio")
    values = points[effect].to_numpy(dtype=float)
    signed = np.log(values.clip(1 / WIDEST_RATIO, WIDEST_RATIO)) if is_ratio else values
    height = -np.log10(points["p"].to_numpy(dtype=float).clip(min=1e-300))
    reach, top = np.abs(signed).max(initial=0.1) * 1.15, height.max(initial=2) * 1.1
    points = points.assign(
        **{effect: np.exp(signed) if is_ratio else signed},
        height=height,
        side=np.where(points["q"] < SIGNIFICANT_Q, np.array(list(sides))[(signed > 0).astype(int)], _NEITHER),
        is_labelled=_has_room(signed / reach, height / top),
    )
    across = (
        ratio_axis(effect, axis, np.exp(-reach), np.exp(reach))
        if is_ratio
        else alt.X(f"{effect}:Q", title=axis, scale=alt.Scale(domain=[-reach, reach]))
    )
    up = alt.Y(
        "height:Q",
        title="\N{MINUS SIGN}log₁₀ p",
        scale=alt.Scale(domain=[0, top]),
        axis=alt.Axis(tickCount=5),
    )
    legend = alt.Legend(title=None, orient="top", labelLimit=260)
    tooltip = [
        alt.Tooltip("gene:N", title="Gene"),
        alt.Tooltip(f"{effect}:Q", title=plain(effect), format=".2f"),
        alt.Tooltip("p:Q", format=".2~g"),
        alt.Tooltip("q:Q", format=".2~g"),
    ]
    base = alt.Chart(points).encode(across, up)
    side = alt.Color("side:N", scale=colour_scale(sides | {_NEITHER: GREY}), legend=legend)
    layers = [
        alt.Chart(pd.DataFrame({effect: [int(is_ratio)]}))
        .mark_rule(color=GREY, strokeDash=[4, 4])
        .encode(across),
        base.mark_circle(size=55, opacity=0.85, aria=False).encode(side, tooltip=tooltip),
        base.transform_filter("datum.is_labelled")
        .mark_text(dy=-11, color=INK, tooltip=None)
        .encode(text="gene:N"),
    ]
    return alt.LayerChart(layer=layers, title=heading, height=480, config=CONFIG)


def _thinned(genes: pd.DataFrame) -> pd.DataFrame:
    """The smallest p-values, and evenly spaced ones of the rest, which lie on top of each other."""
    if len(genes) <= MAX_POINTS:
        return genes
    half = MAX_POINTS // 2
    return genes.iloc[[*range(half), *np.linspace(half, len(genes) - 1, half).astype(int)]]


def _has_room(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Which of the first points can be labelled without covering an earlier label."""
    is_labelled = np.zeros(len(up), dtype=bool)
    for at in range(min(N_LABELS, len(up))):
        is_near = (np.abs(across - across[at]) < 0.18) & (np.abs(up - up[at]) < 0.06)
        is_labelled[at] = not (is_near & is_labelled).any()
    return is_labelled
