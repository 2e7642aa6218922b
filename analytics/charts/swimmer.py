"""A lane for each person, with their treatments and outcomes."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts import style
from oncohort.analytics.charts.style import tooltips
from oncohort.analytics.survival.courses import Courses
from oncohort.analytics.text.wording import counted, sentence

MOST_LANES = 50
_OTHER, _ONGOING = "Other", "Still on treatment"
_SHAPES = {
    "Progression": "diamond",
    "Progression or death": "triangle-down",
    "Death": "square",
    "Last known alive": "circle",
    _ONGOING: "triangle-right",
}


def swimmer_chart(courses: Courses, most: int = MOST_LANES) -> alt.LayerChart:
    """A line of treatment with no recorded stop is drawn up to its last recorded day."""
    shown = courses.spread(most)
    has_twins = shown["patient_id"].duplicated().any()
    shown = shown.assign(lane=(shown["study_id"] + ":" if has_twins else "") + shown["patient_id"])
    lines = courses.lines.join(shown["lane"], on="position", how="inner")
    dead = courses.outcomes.loc[courses.outcomes["outcome"] == "Death", "position"]
    ongoing = lines[lines["is_ongoing"] & ~lines["position"].isin(dead)]
    marks = pd.concat(
        [
            courses.outcomes.join(shown["lane"], on="position", how="inner"),
            ongoing[["lane"]].assign(outcome=_ONGOING, months=ongoing["stop_months"]),
        ]
    )
    lanes, headings = _lanes(shown, courses.split is not None)
    lane = alt.Y("lane:N", title=None, scale=alt.Scale(domain=lanes)).axis(
        values=list(shown["lane"]),
        ticks=False,
        domain=False,
        labelFontSize=10,
        labelPadding=6,
    )
    time = (
        alt.X("months:Q", title=f"Months from {courses.start.describe()}")
        .scale(domain=[0, max(float(shown["months"].max()), 1) * 1.02], nice=False)
        .axis(format=".4~g", tickCount=8)
    )
    followed = alt.Chart(shown[["lane", "months"]]).mark_rule(color=style.GREY, strokeWidth=1.5, opacity=0.6)
    names = alt.Chart(pd.DataFrame({"lane": headings}, dtype="str")).mark_text(
        align="left", color=style.INK, fontSize=style.FONT_SIZE, fontWeight="bold"
    )
    layers = [
        followed.encode(time, lane, x2=alt.datum(0)),
        *(layer.encode(time, lane) for layer in [*_treatments(lines), _outcomes(marks)]),
        names.encode(lane, x=alt.value(0), text="lane:N"),
    ]
    return alt.layer(*layers, config=style.CONFIG, autosize=style.FIT_WIDTH).properties(
        title=_title(courses, len(shown)), width=760, height=14 * len(lanes)
    )


def _lanes(shown: pd.DataFrame, is_split: bool) -> tuple[list[str], list[str]]:
    """All lanes from the top, and those of them that hold a group's name."""
    lanes: list[str] = []
    headings = []
    for group, persons in shown.groupby("group", observed=True):
        if is_split:
            headings.append(f"{group} ({len(persons)})")
            lanes += [f"Above {headings[-1]}", headings[-1]] if lanes else headings
        lanes += list(persons["lane"])
    return lanes, headings


def _treatments(lines: pd.DataFrame) -> list[alt.Chart]:
    agents = lines["agents"].map(sentence)
    commonest = agents.groupby(agents).size().sort_values(ascending=False, kind="stable").index
    colours = style.colours(commonest)
    rows = lines[["lane", "line", "stop_months"]].assign(
        agents=agents,
        regimen=agents.where(agents.isin(colours), _OTHER),
        months=lines["start_months"].clip(lower=0),
    )
    colours |= {_OTHER: style.GREY} if len(commonest) > len(colours) else {}
    base = alt.Chart(rows).encode(
        color=alt.Color("regimen:N", scale=style.colour_scale(colours), title=None).legend(
            orient="bottom", direction="vertical", symbolType="square", labelLimit=300
        ),
        tooltip=tooltips(lane="Patient", line="Line", agents="Drugs", stop_months=("To month", ".1f")),
    )
    # The tick shows a line of one day.
    return [
        base.mark_bar(height=9).encode(x2="stop_months:Q"),
        base.mark_tick(size=9, thickness=2, opacity=1),
    ]


def _outcomes(marks: pd.DataFrame) -> alt.Chart:
    shapes = {name: shape for name, shape in _SHAPES.items() if name in set(marks["outcome"])}
    return (
        alt.Chart(marks[["lane", "outcome", "months"]])
        .mark_point(color=style.INK, filled=True, size=70, opacity=1, stroke="white", strokeWidth=0.7)
        .encode(
            shape=alt.Shape("outcome:N", title=None)
            .scale(domain=list(shapes), range=list(shapes.values()))
            .legend(orient="bottom", direction="vertical"),
            tooltip=tooltips(lane="Patient", outcome="Outcome", months=("Month", ".1f")),
        )
    )


def _title(courses: Courses, n_shown: int) -> alt.Title:
    size = counted(len(courses.persons), "person")
    if n_shown < len(courses.persons):
        size = f"{n_shown} of {size}, at even steps from the longest follow-up to the shortest"
    return style.title(courses.title, size, is_simulated=courses.is_simulated)
