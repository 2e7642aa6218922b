"""A cohort's distributions, and the flow of its filters."""

import textwrap

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.cohorts import Step
from oncohort.analytics.cohorts.summary import Distribution


def distribution_chart(
    distribution: Distribution, *, is_simulated: bool = False, width: int = 320
) -> alt.LayerChart:
    bars = distribution.bars
    rows = pd.DataFrame(
        {
            "label": [bar.label for bar in bars],
            "length": [bar.percent for bar in bars],
            "text": [f"{bar.n_persons:,} of {bar.n_known:,}" for bar in bars],
        }
    )
    title = style.title(distribution.title, distribution.note, is_simulated=is_simulated)
    return _bars(rows, "Share of persons (%)", title, width)


def flow_chart(flow: list[Step], *, is_simulated: bool = False) -> alt.LayerChart:
    rows = pd.DataFrame(
        {
            "label": [
                f"{at}. {step.description}" if at else step.description for at, step in enumerate(flow)
            ],
            "length": [step.n_left for step in flow],
            "text": [f"{step.n_left:,}{f' ({step.removal})' if at else ''}" for at, step in enumerate(flow)],
        }
    )
    return _bars(
        rows, "Persons left", style.title("Persons after each filter", is_simulated=is_simulated), 360
    )


def _bars(rows: pd.DataFrame, measure: str, title: alt.Title, width: int) -> alt.LayerChart:
    lines = ["\n".join(textwrap.wrap(label, 44)) for label in rows["label"]]
    labels = alt.Axis(labelExpr="split(datum.label, '\\n')", labelLimit=0, ticks=False, labelPadding=6)
    base = alt.Chart(rows.assign(label=lines)).encode(
        x=alt.X("length:Q", title=measure, axis=alt.Axis(tickCount=5, grid=False)),
        y=alt.Y("label:N", sort=None, title=None, axis=labels),
    )
    numbers = base.mark_text(align="left", dx=5, color=style.INK, fontSize=12).encode(text="text:N")
    step = 12 + 14 * max(len(label.splitlines()) for label in lines)
    return alt.layer(base.mark_bar(color=style.BLUE, height=16), numbers, config=style.CONFIG).properties(
        title=title, width=width, height=step * len(rows)
    )
