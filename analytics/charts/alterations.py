"""The oncoprint, and a gene's mutations along its protein. An effect has one colour in both."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import (
    CONFIG,
    FIT_WIDTH,
    GREY,
    INK,
    colour_scale,
    colours,
    title,
    tooltips,
)
from oncohort.analytics.genomics import Oncoprint, ProteinMutations
from oncohort.analytics.genomics.effects import EFFECTS
from oncohort.analytics.genomics.oncoprint import AMPLIFICATION, DELETION, FUSION
from oncohort.analytics.text.wording import counted, percent
from oncohort.analytics.variables.reading import Reading

EFFECT_COLOURS = dict(zip(EFFECTS, [style.PURPLE, style.ORANGE, style.GREEN, style.SKY], strict=True))
WILD_TYPE, NOT_PROFILED = "No mutation", "Not profiled"
#: Each kind of cell's colour and share of the row's height, in the order of drawing.
_CELLS = {
    WILD_TYPE: (f"{GREY}45", 0.86),
    NOT_PROFILED: (GREY, 0.04),
    AMPLIFICATION: (style.VERMILION, 0.86),
    DELETION: (style.BLUE, 0.86),
    FUSION: (INK, 0.66),
    **{effect: (colour, 0.46) for effect, colour in EFFECT_COLOURS.items()},
}
_ROW_HEIGHT = 27
#: Up to this many columns, there is room for a gap between them.
_MOST_SPACED = 200
_LEGEND = {
    "orient": "bottom",
    "direction": "vertical",
    "titleColor": INK,
    "labelLimit": 200,
    "titleLimit": 200,
}
N_LABELS = 6


def oncoprint_chart(found: Oncoprint) -> alt.LayerChart:
    """A column per person. A gene that was profiled has a grey ground, and one that was not a thin line."""
    n_columns, first_gene = len(found.columns), len(found.tracks) + 0.4 if found.tracks else 0
    rows = dict(zip(found.genes["gene"], first_gene + np.arange(len(found.genes)), strict=True))
    n_rows = first_gene + len(rows)
    up = alt.Y("top:Q", scale=alt.Scale(domain=[n_rows, 0], nice=False), axis=None)
    across = alt.X("start:Q", scale=alt.Scale(domain=[0, n_columns], nice=False), axis=None)
    boxes = alt.Chart().mark_rect(aria=False, tooltip=None).encode(across, up, x2="end:Q", y2="bottom:Q")

    cells = _gene_cells(found, rows)
    kinds = [kind for kind in _CELLS if kind in {WILD_TYPE, NOT_PROFILED, *cells["value"]}]
    # The legend's symbol for not profiled is a flat box, as in the rows.
    shape = {"expr": f"datum.value == '{NOT_PROFILED}' ? 'M-1,-.1H1V.1H-1Z' : 'square'"}
    legend = alt.Legend(title="Genes", columns=2 if len(kinds) < 7 else 3, symbolType=shape, **_LEGEND)
    colour = alt.Color(
        "value:N", scale=colour_scale({kind: _CELLS[kind][0] for kind in kinds}), legend=legend
    )
    tooltip = tooltips(patient="Patient", text="Finding")
    layers = [boxes.properties(data=cells).encode(colour, tooltip=tooltip)]
    layers += [
        _track(boxes, track, row) for row, track in enumerate(found.tracks) if track.values.notna().any()
    ]

    shares = [f"{percent(n / of)} of {of:,}" if of else "not profiled" for _, n, of in found.genes.to_numpy()]
    labels = {
        "top": np.array([*range(len(found.tracks)), *rows.values()]) + 0.5,
        "name": [*(track.title for track in found.tracks), *rows],
        "share": [""] * len(found.tracks) + shares,
    }
    words, text = alt.Chart(pd.DataFrame(labels)).encode(up), {"color": INK, "fontSize": 12, "tooltip": None}
    layers.append(words.mark_text(align="right", x=-8, limit=220, **text).encode(text="name:N"))
    layers.append(words.mark_text(align="left", x="width", dx=8, **text).encode(text="share:N"))
    heading = title(
        "Oncoprint",
        counted(found.n_persons, "sequenced person"),
        f"{n_columns:,} of them drawn, evenly spaced" if n_columns < found.n_persons else None,
        "percentages are mutated of profiled",
        is_simulated=found.is_simulated,
    )
    size = {"width": 1100, "height": round(_ROW_HEIGHT * n_rows), "autosize": FIT_WIDTH}
    return alt.LayerChart(layer=layers, title=heading, config=CONFIG, **size).resolve_scale(
        color="independent"
    )


def _gene_cells(found: Oncoprint, rows: dict[str, float]) -> pd.DataFrame:
    grounds = [
        _runs(found.is_profiled[gene].map({True: WILD_TYPE, False: NOT_PROFILED})).assign(gene=gene)
        for gene in rows
    ]
    calls = found.alterations.rename(columns={"alteration": "value", "column": "start"})
    names = found.columns["patient_id"] + " (" + found.columns["study_id"] + ")"
    calls = calls.assign(
        end=calls["start"] + _column_width(len(names)), patient=names[calls["start"]].to_numpy()
    )
    cells = pd.concat([*grounds, calls], ignore_index=True)
    cells = cells.sort_values("value", key=lambda kinds: kinds.map(list(_CELLS).index), kind="stable")
    middle, half = cells["gene"].map(rows) + 0.5, cells["value"].map(lambda kind: _CELLS[kind][1] / 2)
    text = (
        cells["gene"] + ": " + cells["value"].str.lower() + (", " + cells["detail"].astype("str")).fillna("")
    )
    placed = cells.assign(
        top=middle - half, bottom=middle + half, text=text, patient=cells["patient"].fillna("")
    )
    return placed.drop(columns=["gene", "detail"])


def _track(boxes: alt.Chart, track: Reading, row: int) -> alt.Chart:
    """An unknown value is left blank."""
    runs = _runs(track.values.astype(float if track.is_number else "str")).assign(
        top=row + 0.12, bottom=row + 0.88
    )
    name = f"{track.title}, {track.unit}" if track.unit else track.title
    if track.is_number:
        # A few extreme values, as of TMB, would otherwise leave all the others pale.
        ends = list(track.values.quantile([0.02, 0.95]))
        scale = alt.Scale(domain=ends, range=["#DCEEF9", style.BLUE], clamp=True)
        legend = alt.Legend(title=name, **_LEGEND | {"direction": "horizontal", "gradientLength": 120})
        colour = alt.Color("value:Q", scale=scale, legend=legend)
    else:
        by_name = colours(track.values.cat.categories)
        scale = colour_scale({name: by_name[name] for name in by_name if (runs["value"] == name).any()})
        colour = alt.Color("value:N", scale=scale, legend=alt.Legend(title=name, **_LEGEND))
    return boxes.properties(data=runs).encode(colour, tooltip=alt.Tooltip("value:N", title="Value"))


def _runs(values: pd.Series) -> pd.DataFrame:
    """One box for each run of equal values, or for each column where there is room to tell them apart."""
    width = _column_width(len(values))
    starts = np.flatnonzero((values != values.shift()) | (width < 1))
    ends = np.append(starts[1:], len(values)) - 1 + width
    return pd.DataFrame({"start": starts, "end": ends, "value": values.to_numpy()[starts]}).dropna()


def _column_width(n_columns: int) -> float:
    return 0.8 if n_columns <= _MOST_SPACED else 1


def protein_chart(found: ProteinMutations) -> alt.LayerChart:
    """A stem per residue, as high as the number of persons with a mutation there."""
    residues = found.residues.astype({"residue": int})
    last, most = (int(residues[column].to_numpy().max(initial=1)) for column in ["residue", "n_persons"])
    labelled: list[int] = []
    for residue in residues.query("n_persons > 1 or @most == 1")["residue"].head(N_LABELS):
        if all(abs(residue - other) > last / 14 for other in labelled):
            labelled.append(residue)
    first_change = residues["changes"].str.replace(r", .*", " …", regex=True)
    residues = residues.assign(label=first_change.where(residues["residue"].isin(labelled), ""))
    whole = alt.Axis(format=",d", tickMinStep=1, tickCount=min(most, 6))
    base = alt.Chart(residues.iloc[::-1]).encode(
        alt.X("residue:Q", title="Position in the protein (amino acids)")
        .scale(domain=[0, last * 1.04], nice=False)
        .axis(format=",d", grid=False, ticks=True, domain=True, tickMinStep=1, tickCount=10),
        alt.Y(
            "n_persons:Q", title="Persons", scale=alt.Scale(domain=[0, most * 1.15], nice=False), axis=whole
        ),
    )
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
        is_simulated=found.is_simulated,
    )
    return alt.LayerChart(layer=[stems, heads, labels], title=heading, width=960, height=400, config=CONFIG)
