"""A lane for each person, with their treatments and outcomes."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import tooltips
from oncohort.analytics.survival.courses import Courses
from oncohort.analytics.text.wording import counted, sentence

MOST_LANES = 50
_OTHER = "Other"
_SHAPES = {
    "Progression": "diamond",
    "Progression or death": "triangle-down",
    "Death": "square",
    "Last known alive": "circle",
    "Still on treatment": "triangle-right",
}


def swimmer_chart(courses: Courses, most: int = MOST_LANES) -> alt.VConcatChart:
    """A panel for each group. A line with no recorded stop is drawn up to its last recorded day."""
    shown = courses.spread(most)
    has_twins = shown["patient_id"].duplicated().any()
    shown = shown.assign(lane=(shown["study_id"] + ":" if has_twins else "") + shown["patient_id"])
    who = shown[["lane", "group"]]
    lines = courses.lines.join(who, on="position", how="inner")
    lines = lines.assign(
        agents=lines["agents"].map(sentence), start_months=lines["start_months"].clip(lower=0)
    )
    ongoing = lines[lines["is_ongoing"]].assign(outcome="Still on treatment", months=lines["stop_months"])
    marks = pd.concat([courses.outcomes.join(who, on="position", how="inner"), ongoing])

    commonest = lines.groupby("agents").size().sort_values(ascending=False, kind="stable").index
    colours = style.colours(commonest)
    lines["regimen"] = lines["agents"].where(lines["agents"].isin(colours), _OTHER)
    colours |= {_OTHER: style.GREY} if len(commonest) > len(colours) else {}
    colour = alt.Color("regimen:N", scale=style.colour_scale(colours), title=None).legend(
        orient="right", symbolType="square", labelLimit=280
    )
    shapes = {name: shape for name, shape in _SHAPES.items() if name in set(marks["outcome"])}
    shape = alt.Shape(
        "outcome:N", scale=alt.Scale(domain=list(shapes), range=list(shapes.values())), title=None
    )
    scale = alt.Scale(domain=[0, max(float(shown["months"].max()), 1) * 1.02], nice=False)

    def panel(group: str, persons: pd.DataFrame, is_last: bool) -> alt.LayerChart:
        title = f"Months from {courses.start.describe()}" if is_last else None
        lane = alt.Y("lane:N", title=None, scale=alt.Scale(domain=list(persons["lane"]))).axis(
            ticks=False, domain=False, labelFontSize=10, labelPadding=6, labelOverlap=False
        )

        def at(column: str) -> alt.X:
            return alt.X(f"{column}:Q", scale=scale, title=title).axis(format="~g", tickCount=8)

        own_lines = lines.loc[
            lines["group"] == group, ["lane", "line", "agents", "regimen", "start_months", "stop_months"]
        ]
        own_marks = marks.loc[marks["group"] == group, ["lane", "outcome", "months"]]
        treatments = alt.Chart(own_lines).encode(
            at("start_months"),
            lane,
            color=colour,
            tooltip=tooltips(
                lane="Patient",
                line="Line",
                agents="Drugs",
                start_months=("From month", ".1f"),
                stop_months=("To month", ".1f"),
            ),
        )
        return alt.layer(
            alt.Chart(persons[["lane", "months"]])
            .mark_rule(color=style.GREY, strokeWidth=1.5, opacity=0.6)
            .encode(at("months"), lane, x2=alt.datum(0)),
            treatments.mark_bar(height=9).encode(x2="stop_months:Q"),
            # So that a line of one day shows too.
            treatments.mark_tick(size=9, thickness=2, opacity=1),
            alt.Chart(own_marks)
            .mark_point(color=style.INK, filled=True, size=42, opacity=1)
            .encode(
                at("months"),
                lane,
                shape=shape,
                tooltip=tooltips(lane="Patient", outcome="Outcome", months=("Month", ".1f")),
            ),
        ).properties(
            width=640,
            height=14 * len(persons),
            title=alt.Title(
                group if courses.split else "", anchor="start", color=style.INK, fontSize=style.FONT_SIZE
            ),
        )

    groups = list(shown.groupby("group", observed=True))
    panels = [panel(str(name), persons, persons is groups[-1][1]) for name, persons in groups]
    size = counted(len(courses.persons), "person")
    if len(shown) < len(courses.persons):
        size = f"{len(shown)} of {size}, at even steps from the longest follow-up to the shortest"
    title = style.title(courses.title, size, is_simulated=courses.is_simulated)
    return alt.vconcat(*panels, config=style.CONFIG).properties(title=title)
