"""A gene's mutations along its protein."""

from itertools import cycle

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import CONFIG, GREY, INK, colour_scale, title, tooltips
from oncohort.analytics.genomics import ProteinMutations
from oncohort.analytics.genomics.effects import EFFECTS
from oncohort.analytics.text.wording import counted

#: The oncoprint's too.
EFFECT_COLOURS = dict(zip(EFFECTS, [style.PURPLE, style.ORANGE, style.GREEN, style.SKY], strict=True))
_DOMAIN_COLOURS = ["#DDCC77", "#B9B2E8", "#A9DCD3", "#E5B8A0", "#C4D39A", "#D9B3C8", "#B5C7DA", "#CFC6B8"]
N_LABELS = 6
_WIDTH, _LETTER_WIDTH = 960, 7
#: Below the stems, as shares of the highest: where the protein's band starts, and its middle and end.
_BAND_TOP, _BAND_MIDDLE, _BAND_BOTTOM = 0.0, -0.045, -0.09


def protein_chart(found: ProteinMutations) -> alt.LayerChart:
    """A stem per residue, as high as the number of persons with a mutation there, above the domains."""
    residues = found.residues.astype({"residue": int})
    last, most = (int(residues[column].to_numpy().max(initial=1)) for column in ["residue", "n_persons"])
    last = max(last, found.length) if found.length else round(last * 1.04)
    labelled: list[int] = []
    for residue in residues.query("n_persons > 1 or @most == 1")["residue"].head(N_LABELS):
        if all(abs(residue - other) > last / 14 for other in labelled):
            labelled.append(residue)
    residues = residues.assign(label=residues["label"].where(residues["residue"].isin(labelled), ""))
    across = (
        alt.X("residue:Q", title="Position in the protein (amino acids)")
        .scale(domain=[0, last], nice=False)
        .axis(format=",d", grid=False, ticks=True, domain=True, tickMinStep=1, tickCount=10)
    )
    lowest = most * (_BAND_BOTTOM - 0.02) if found.length else 0
    up = (
        alt.Y("n_persons:Q", title="Persons")
        .scale(domain=[lowest, most * 1.15], nice=False)
        .axis(format=",d", tickMinStep=1, tickCount=min(most, 6))
    )
    base = alt.Chart(residues.iloc[::-1]).encode(across, up)
    scale = colour_scale(
        {name: colour for name, colour in EFFECT_COLOURS.items() if name in set(residues["effect"])}
    )
    heads = base.mark_circle(size=90, opacity=1).encode(
        alt.Color("effect:N", scale=scale, legend=alt.Legend(title=None, orient="top")),
        tooltip=tooltips(residue=("Position", ",d"), n_persons=("Persons", ",d"), changes="Changes"),
    )
    stems = base.mark_rule(color=GREY, tooltip=None, aria=False).encode(y2=alt.datum(0))
    labels = (
        base.transform_filter("datum.label").mark_text(dy=-13, color=INK, tooltip=None).encode(text="label:N")
    )
    heading = title(
        f"Mutations along {found.gene}",
        f"{found.n_mutated:,} mutated of {counted(found.n_profiled, 'profiled person')}",
        found.method.removesuffix("."),
        is_simulated=found.is_simulated,
    )
    band = _band(found, alt.Chart().encode(across, up), last, most) if found.length else []
    layers = [stems, heads, labels, *band]
    chart = alt.LayerChart(layer=layers, title=heading, width=_WIDTH, height=400, config=CONFIG)
    return chart.resolve_scale(color="independent")


def _band(found: ProteinMutations, base: alt.Chart, last: int, most: int) -> list[alt.Chart]:
    """The whole protein, with each domain on it. A domain's name is written on it if there is room."""
    boxes = base.encode(x2="protein_end:Q", y2="bottom:Q")
    whole = {"residue": [1], "protein_end": [found.length], "n_persons": most * (_BAND_MIDDLE + 0.02)}
    backbone = pd.DataFrame(whole).assign(bottom=most * (_BAND_MIDDLE - 0.02))
    layers = [boxes.properties(data=backbone).mark_rect(color=GREY, opacity=0.5, tooltip=None, aria=False)]
    if found.domains.empty:
        return layers
    domains = found.domains.rename(columns={"protein_start": "residue"})
    domains = domains.assign(n_persons=most * _BAND_TOP, bottom=most * _BAND_BOTTOM)
    scale = colour_scale(dict(zip(domains["name"].unique(), cycle(_DOMAIN_COLOURS))))
    legend = alt.Legend(title=None, orient="bottom", columns=6)
    coloured = (
        boxes.properties(data=domains)
        .mark_rect(cornerRadius=3)
        .encode(
            alt.Color("name:N", scale=scale, legend=legend),
            tooltip=tooltips(name="Domain", residue=("Start", ",d"), protein_end=("End", ",d")),
        )
    )
    room = (domains["protein_end"] - domains["residue"]) / last * _WIDTH
    roomy = domains[room > domains["name"].str.len() * _LETTER_WIDTH]
    names = roomy.assign(residue=(roomy["residue"] + roomy["protein_end"]) / 2, n_persons=most * _BAND_MIDDLE)
    written = base.properties(data=names).mark_text(color="#222222", tooltip=None).encode(text="name:N")
    return [*layers, coloured, *([written] if len(names) else [])]
