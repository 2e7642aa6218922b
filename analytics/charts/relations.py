"""One variable against another: rates, boxes with their points, and a scatter."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import (
    BLUE,
    CONFIG,
    FONT_SIZE,
    GREY,
    INK,
    PALETTE,
    colour_scale,
    tooltips,
)

#: More are thinned evenly along their values. Every figure still rests on all.
MAX_POINTS = 3000
_HEIGHT = 360


def rate_chart(rates: pd.DataFrame, across: str, up: str, heading: alt.Title) -> alt.LayerChart:
    """`group`, `estimate`, `lower`, `upper`, `n_level` and `n`: a bar for each row, with its interval."""
    rows = rates[["group", "estimate", "lower", "upper"]].assign(
        label=[f"{row.estimate:.0%} ({row.n_level:,}/{row.n:,})" for row in rates.itertuples()]
    )
    groups, top = list(rows["group"]), min(1.08, rows["upper"].max() * 1.15)
    y = alt.Y(
        "estimate:Q",
        title=up,
        scale=alt.Scale(domain=[0, top], nice=False),
        axis=alt.Axis(format="%", tickCount=5),
    )
    base = alt.Chart(rows).encode(x=_group_axis(groups, across), tooltip=tooltips(group=across, label=up))
    layers = [
        base.mark_bar(size=48).encode(y=y, color=_colour("group", groups)),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(y="lower:Q", y2="upper:Q"),
        base.mark_text(dy=-9, color=INK, fontSize=FONT_SIZE - 1).encode(y="upper:Q", text="label:N"),
    ]
    return alt.LayerChart(layer=layers, title=heading, width=_width(groups), height=_HEIGHT, config=CONFIG)


def share_chart(rates: pd.DataFrame, across: str, up: str, heading: alt.Title) -> alt.LayerChart:
    """As `rate_chart`, with a `level` too: each group's levels are stacked."""
    rows = rates[["group", "level", "estimate", "n_level"]].assign(
        top=rates.groupby("group")["estimate"].cumsum()
    )
    rows = rows.assign(bottom=rows["top"] - rows["estimate"], middle=rows["top"] - rows["estimate"] / 2)
    groups, levels = list(rows["group"].unique()), list(rows["level"].unique())
    base = alt.Chart(rows).encode(x=_group_axis(groups, across))
    legend = alt.Legend(title=None, values=levels[::-1], labelLimit=260)
    layers = [
        base.mark_bar(size=64, stroke="white", strokeWidth=0.5).encode(
            y=alt.Y(
                "top:Q", title=up, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5)
            ),
            y2="bottom:Q",
            color=_colour("level", levels, legend),
            tooltip=tooltips(group=across, level=up, n_level=("Persons", ","), estimate=("Share", ".0%")),
        ),
        base.transform_filter("datum.estimate >= 0.04")
        .mark_text(color="white", fontSize=FONT_SIZE - 1, fontWeight="bold", tooltip=None)
        .encode(y="middle:Q", text=alt.Text("n_level:Q", format=",")),
    ]
    return alt.LayerChart(layer=layers, title=heading, width=_width(groups), height=_HEIGHT, config=CONFIG)


def box_chart(
    samples: dict[str, np.ndarray],
    across: str,
    up: str,
    heading: alt.Title,
    *,
    log: bool | None,
    is_paired: bool = False,
) -> alt.LayerChart:
    """Each group's quartiles and values. Whiskers reach the last value within 1.5 interquartile ranges.

    Paired groups hold the same persons in the same order, and a line joins each one's values.
    """
    groups, everything = list(samples), np.concatenate(list(samples.values()))
    boxes = pd.DataFrame([{"group": name, "at": at, **_box(samples[name])} for at, name in enumerate(groups)])
    points = pd.concat(_points(samples, is_paired), ignore_index=True)
    names = [[*_lines(name), f"n = {len(values):,}"] for name, values in samples.items()]
    labels = alt.Axis(
        values=list(range(len(groups))),
        labelExpr=f"{json.dumps(names)}[datum.value]",
        grid=False,
        labelOverlap=False,
        labelFlush=False,
    )
    x = alt.X(
        "at:Q", title=across, scale=alt.Scale(domain=[-0.5, len(groups) - 0.5], nice=False), axis=labels
    )
    y = alt.Y("value:Q", **_number_axis(everything, up, log))
    box, dots = alt.Chart(boxes).encode(x=x), alt.Chart(points).encode(x=x, y=y)
    sides = box.transform_calculate(left="datum.at - 0.3", right="datum.at + 0.3").encode(
        x="left:Q", x2="right:Q"
    )
    layers = [
        *([dots.mark_line(color=GREY, strokeWidth=0.7, opacity=0.7).encode(detail="person:N")] * is_paired),
        dots.mark_circle(aria=False, **_dot(len(points))).encode(color=_colour("group", groups)),
        box.mark_rule(color=INK).encode(y="low:Q", y2="first:Q"),
        box.mark_rule(color=INK).encode(y="third:Q", y2="high:Q"),
        sides.mark_rect(filled=False, stroke=INK, strokeWidth=1.2).encode(y="first:Q", y2="third:Q"),
        sides.mark_rule(color=INK, strokeWidth=2.5).encode(
            y="median:Q", tooltip=tooltips(median=("Median", ".3g"))
        ),
    ]
    return alt.LayerChart(layer=layers, title=heading, width=_width(groups), height=_HEIGHT, config=CONFIG)


def scatter_chart(
    x: np.ndarray, y: np.ndarray, across: str, up: str, heading: alt.Title, *, log: bool | None
) -> alt.LayerChart:
    shown = np.argsort(x, kind="stable")[evenly_spaced(len(x), MAX_POINTS)]
    dots = alt.Chart(pd.DataFrame({"x": x[shown], "y": y[shown]})).mark_circle(
        color=BLUE, aria=False, **_dot(len(shown))
    )
    dots = dots.encode(
        alt.X("x:Q", **_number_axis(x, across, log)),
        alt.Y("y:Q", **_number_axis(y, up, log)),
        tooltip=tooltips(x=(across, ".4~g"), y=(up, ".4~g")),
    )
    return alt.LayerChart(layer=[dots], title=heading, width=440, height=400, config=CONFIG)


def evenly_spaced(n: int, most: int) -> np.ndarray:
    """Positions among `n`, with the first and the last."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)


def _points(samples: dict[str, np.ndarray], is_paired: bool) -> Iterator[pd.DataFrame]:
    random, first = np.random.default_rng(0), next(iter(samples.values()))
    for at, (name, values) in enumerate(samples.items()):
        shown = np.argsort(first if is_paired else values)[
            evenly_spaced(len(values), MAX_POINTS // len(samples))
        ]
        jitter = random.uniform(-1, 1, len(shown)) * (0.05 if is_paired else 0.24)
        yield pd.DataFrame(
            {"group": name, "at": at + jitter, "value": values[shown], "person": np.arange(len(shown))}
        )


def _box(values: np.ndarray) -> dict[str, float]:
    first, median, third = np.percentile(values, [25, 50, 75])
    near = values[np.abs(values - (first + third) / 2) <= 2 * (third - first)]
    low, high = near.min(initial=first), near.max(initial=third)
    return {"low": low, "first": first, "median": median, "third": third, "high": high}


def _number_axis(values: np.ndarray, name: str, log: bool | None) -> dict[str, Any]:
    """By default a long tail, such as TMB's, gets a log scale. One with zeros is linear near them."""
    least, most = values.min(), values.max()
    if log is None:
        middle, high = np.percentile(values, [50, 90])
        log = middle > 0 and most > 10 * middle and most > 2 * high
    if not log or least < 0 or least == most:
        return {"title": name, "scale": alt.Scale(zero=False, padding=10), "axis": alt.Axis(tickCount=6)}
    smallest = values[values > 0].min()
    powers = 10.0 ** np.arange(np.floor(np.log10(smallest)), np.ceil(np.log10(most)) + 1)
    ticks = np.outer(powers, [1] if len(powers) > 6 else [1, 3] if len(powers) > 4 else [1, 2, 5]).ravel()
    domain = [least / 1.15, most * 1.15]
    scale = (
        alt.Scale(type="log", domain=domain, nice=False)
        if least
        else alt.Scale(type="symlog", constant=smallest, domain=domain, nice=False)
    )
    shown = [tick for tick in ticks if smallest / 1.15 <= tick <= domain[1]]
    axis = alt.Axis(values=shown if least else [0, *shown], labelExpr="format(datum.value, ',~f')")
    return {"title": f"{name} (log scale)", "scale": scale, "axis": axis}


def _group_axis(groups: list[str], name: str) -> alt.X:
    lines = json.dumps([_lines(group) for group in groups])
    axis = alt.Axis(labelAngle=0, labelExpr=f"{lines}[indexof({json.dumps(groups)}, datum.value)]")
    return alt.X("group:N", title=name, scale=alt.Scale(domain=groups), axis=axis)


def _lines(name: str) -> list[str]:
    return textwrap.wrap(name, 15, max_lines=5, placeholder="…") or [""]


def _width(groups: list[str]) -> int:
    return max(360, 104 * len(groups))


def _dot(n_points: int) -> dict[str, Any]:
    return {"size": 45, "opacity": 0.75} if n_points < 300 else {"size": 18, "opacity": 0.5}


def _colour(field: str, names: list[str], legend: alt.Legend | None = None) -> alt.Color:
    """Groups that outnumber the colours share one, since the axis names them."""
    colours = PALETTE if len(names) <= len(PALETTE) else [BLUE] * len(names)
    return alt.Color(f"{field}:N", scale=colour_scale(dict(zip(names, colours, strict=False))), legend=legend)
