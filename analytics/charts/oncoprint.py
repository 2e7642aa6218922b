"""The oncoprint."""

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.protein import EFFECT_COLOURS
from oncohort.analytics.charts.style import CONFIG, FIT_WIDTH, GREY, INK, colour_scale, title, tooltips
from oncohort.analytics.genomics import Oncoprint, cells
from oncohort.analytics.genomics.oncoprint import NOT_PROFILED, PARTLY_PROFILED, PROFILED
from oncohort.analytics.text.wording import counted, percent
from oncohort.analytics.variables.reading import Reading

UNALTERED = "No alteration"
#: Each kind of cell's colour and share of the row's height, in the order of drawing.
_CELLS = {
    UNALTERED: (f"{GREY}45", 0.86),
    PARTLY_PROFILED: (f"{GREY}45", 0.34),
    NOT_PROFILED: (GREY, 0.04),
    cells.AMPLIFICATION: (style.VERMILION, 0.86),
    cells.GAIN: ("#8C510A", 0.86),
    cells.SHALLOW_DELETION: ("#01665E", 0.86),
    cells.DELETION: (style.BLUE, 0.86),
    cells.FUSION: (INK, 0.66),
    **{effect: (colour, 0.46) for effect, colour in EFFECT_COLOURS.items()},
    cells.HIGH: ("#E7298A", 0.24),
    cells.LOW: ("#1F3A93", 0.24),
}
#: The kinds that the rule for drivers judges.
_JUDGED = [cells.AMPLIFICATION, cells.DELETION, cells.FUSION, *EFFECT_COLOURS]
_DRIVER, _NOT_DRIVER = "Driver", "Unknown significance"
#: After Tol's muted scheme, so that no track has the colour of an alteration.
_TRACK_COLOURS = ["#DDCC77", "#882255", "#8F84D8", "#6B6B1F", "#A9DCD3", "#5C4033"]
_TRACK_RAMP = ["#F1EAF7", "#54278F"]
_ROW_HEIGHT = 27
#: In rows.
_HEADING_HEIGHT, _BELOW_TRACKS = 0.7, 0.4
#: Up to this many columns, there is room for a gap between them.
_MOST_SPACED = 200
_LEGEND = {
    "orient": "bottom",
    "direction": "vertical",
    "titleColor": INK,
    "labelLimit": 200,
    "titleLimit": 200,
}
#: Beside the genes' legends, those of the tracks would run off the chart.
_TRACK_LEGEND = _LEGEND | {"orient": "top"}


def oncoprint_chart(found: Oncoprint) -> alt.LayerChart:
    """A column per person. A row's ground is grey where it was profiled, and a thin line where it was not."""
    rows, n_columns = _placed(found), len(found.columns)
    n_rows = float(rows["top"].max()) + 1 if len(rows) else len(found.tracks)
    up = alt.Y("top:Q", scale=alt.Scale(domain=[n_rows, 0], nice=False), axis=None)
    across = alt.X("start:Q", scale=alt.Scale(domain=[0, n_columns], nice=False), axis=None)
    boxes = alt.Chart().mark_rect(aria=False, tooltip=None).encode(across, up, x2="end:Q", y2="bottom:Q")
    layers = [
        _genes(boxes, found, dict(zip(rows["name"], rows["top"], strict=True))),
        *(_track(boxes, track, row) for row, track in enumerate(found.tracks) if track.values.notna().any()),
        *_labels(found, rows, up),
    ]
    heading = title(
        "Oncoprint",
        counted(found.n_persons, "sequenced person"),
        f"{n_columns:,} of them drawn, evenly spaced" if n_columns < found.n_persons else None,
        "percentages are altered of profiled",
        is_simulated=found.is_simulated,
    )
    if found.method:
        heading.subtitle = [heading.subtitle, found.method]
    size = {"width": 1100, "height": round(_ROW_HEIGHT * n_rows), "autosize": FIT_WIDTH}
    chart = alt.LayerChart(layer=layers, title=heading, config=CONFIG, **size)
    return chart.resolve_scale(color="independent")


def _placed(found: Oncoprint) -> pd.DataFrame:
    """The rows, with the `top` of each and whether its pathway's name is above it."""
    pathways = found.rows["pathway"]
    has_heading = pathways.notna() & (pathways != pathways.shift())
    first = len(found.tracks) + _BELOW_TRACKS if found.tracks else 0
    top = first + np.arange(len(pathways)) + _HEADING_HEIGHT * has_heading.cumsum()
    return found.rows.assign(top=top, has_heading=has_heading)


def _labels(found: Oncoprint, rows: pd.DataFrame, up: alt.Y) -> list[alt.Chart]:
    def share(n_altered: int, n_driver: int, n_profiled: int) -> str:
        if not n_profiled:
            return "none wholly profiled"
        drivers = f", driver in {percent(n_driver / n_profiled)}" if n_driver else ""
        return f"{percent(n_altered / n_profiled)} of {n_profiled:,}{drivers}"

    labels = {
        "top": np.array([*range(len(found.tracks)), *rows["top"]]) + 0.5,
        "name": [*(track.title for track in found.tracks), *rows["name"]],
        "share": [""] * len(found.tracks)
        + list(map(share, rows["n_altered"], rows["n_driver"], rows["n_profiled"])),
    }
    words, text = alt.Chart(pd.DataFrame(labels)).encode(up), {"color": INK, "fontSize": 12, "tooltip": None}
    headed = rows.loc[rows["has_heading"], ["top", "pathway"]]
    headings = alt.Chart(headed.assign(top=headed["top"] - _HEADING_HEIGHT / 2 + 0.1)).encode(
        up, text="pathway:N"
    )
    return [
        words.mark_text(align="right", x=-8, limit=220, **text).encode(text="name:N"),
        words.mark_text(align="left", x="width", dx=8, **text).encode(text="share:N"),
        *([headings.mark_text(align="left", x=0, fontWeight="bold", **text)] if len(headed) else []),
    ]


def _genes(boxes: alt.Chart, found: Oncoprint, tops: dict[str, float]) -> alt.Chart:
    drawn = _gene_cells(found, tops)
    kinds = [kind for kind in _CELLS if kind in {UNALTERED, NOT_PROFILED, *drawn["value"]}]
    # The legend's symbols for what was not wholly profiled are flat boxes, as in the rows.
    shape = {
        "expr": f"datum.value == '{NOT_PROFILED}' ? 'M-1,-.1H1V.1H-1Z' "
        f": datum.value == '{PARTLY_PROFILED}' ? 'M-1,-.4H1V.4H-1Z' : 'square'"
    }
    legend = alt.Legend(title="Genes", columns=2 if len(kinds) < 7 else 3, symbolType=shape, **_LEGEND)
    colour = alt.Color(
        "value:N", scale=colour_scale({kind: _CELLS[kind][0] for kind in kinds}), legend=legend
    )
    layer = boxes.properties(data=drawn).encode(colour, tooltip=tooltips(patient="Patient", text="Finding"))
    if not found.method:
        return layer
    legend = alt.Legend(title="Significance", symbolFillColor=style.GREEN, symbolStrokeWidth=0, **_LEGEND)
    scale = alt.Scale(domain=[_DRIVER, _NOT_DRIVER], range=[1, 0.3])
    return layer.encode(alt.Opacity("strength:N", scale=scale, legend=legend))


def _gene_cells(found: Oncoprint, tops: dict[str, float]) -> pd.DataFrame:
    grounds = [_runs(found.coverage[name].replace(PROFILED, UNALTERED)).assign(gene=name) for name in tops]
    calls = found.alterations.rename(columns={"alteration": "value", "column": "start"})
    names = found.columns["patient_id"] + " (" + found.columns["study_id"] + ")"
    calls = calls.assign(
        end=calls["start"] + _column_width(len(names)), patient=names[calls["start"]].to_numpy()
    )
    drawn = pd.concat([*grounds, calls], ignore_index=True)
    drawn = drawn.sort_values("value", key=lambda kinds: kinds.map(list(_CELLS).index), kind="stable")
    middle, half = drawn["gene"].map(tops) + 0.5, drawn["value"].map(lambda kind: _CELLS[kind][1] / 2)
    is_driver = drawn["is_driver"].isin([True])
    details = (", " + drawn["detail"].astype("str")).fillna("") + np.where(is_driver, " (driver)", "")
    placed = drawn.assign(
        top=middle - half,
        bottom=middle + half,
        text=drawn["gene"] + ": " + drawn["value"].astype("str").str.lower() + details,
        patient=drawn["patient"].fillna(""),
        # What the rule does not judge is drawn in full colour, as a driver is.
        strength=np.where(drawn["value"].isin(_JUDGED) & ~is_driver, _NOT_DRIVER, _DRIVER),
    )
    return placed.drop(columns=["gene", "detail", "is_driver"])


def _track(boxes: alt.Chart, track: Reading, row: int) -> alt.Chart:
    """An unknown value is left blank."""
    runs = _runs(track.values.astype(float if track.is_number else "str")).assign(
        top=row + 0.12, bottom=row + 0.88
    )
    name = f"{track.title}, {track.unit}" if track.unit else track.title
    if track.is_number:
        # A few extreme values, as of TMB, would otherwise leave all the others pale.
        ends = list(track.values.quantile([0.02, 0.95]))
        scale = alt.Scale(domain=ends, range=_TRACK_RAMP, clamp=True)
        legend = alt.Legend(title=name, **_TRACK_LEGEND | {"direction": "horizontal", "gradientLength": 120})
        colour = alt.Color("value:Q", scale=scale, legend=legend)
    else:
        by_name = dict(zip(track.values.cat.categories, _TRACK_COLOURS, strict=False))
        scale = colour_scale({name: by_name[name] for name in by_name if (runs["value"] == name).any()})
        colour = alt.Color("value:N", scale=scale, legend=alt.Legend(title=name, columns=2, **_TRACK_LEGEND))
    return boxes.properties(data=runs).encode(colour, tooltip=alt.Tooltip("value:N", title="Value"))


def _runs(values: pd.Series) -> pd.DataFrame:
    """One box for each run of equal values, or for each column where there is room to tell them apart."""
    width = _column_width(len(values))
    starts = np.flatnonzero((values != values.shift()) | (width < 1))
    ends = np.append(starts[1:], len(values)) - 1 + width
    return pd.DataFrame({"start": starts, "end": ends, "value": values.to_numpy()[starts]}).dropna()


def _column_width(n_columns: int) -> float:
    return 0.8 if n_columns <= _MOST_SPACED else 1
