"""What each finding does to one patient's estimate."""

import altair as alt
import pandas as pd

from oncohort.analytics.charts.style import BLUE, CONFIG, VERMILION, colour_scale, title, tooltips
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.text.wording import plain


def contributions_chart(explanation: pd.DataFrame, *, is_simulated: bool) -> alt.Chart:
    """A bar for each finding. `explanation` holds one patient's rows of `explain`."""
    rows = explanation.dropna(subset="contribution")
    names = [feature(name).label.removesuffix(" (log2)") for name in rows["feature"]]
    bars = pd.DataFrame(
        {
            "finding": [
                f"{name}: {plain(value) if name == 'Cancer type' else value}".replace("_", " ")
                for name, value in zip(names, rows["value"], strict=True)
            ],
            "contribution": rows["contribution"].to_numpy(),
            "direction": ["Raises" if change > 0 else "Lowers" for change in rows["contribution"]],
        }
    )
    reach = max(0.5, bars["contribution"].abs().max())
    heading = title("What each finding contributes", "against an average patient", is_simulated=is_simulated)
    chart = alt.Chart(bars, title=heading, config=CONFIG, width=440, height=140 + 30 * len(bars))
    return chart.mark_bar(cornerRadius=3, size=18).encode(
        alt.X("contribution:Q", title="Change in log odds")
        .scale(domain=[-reach, reach])
        .axis(grid=True, tickCount=6),
        alt.Y("finding:N", title=None, sort=None).axis(labelLimit=260),
        alt.Color("direction:N", scale=colour_scale({"Raises": BLUE, "Lowers": VERMILION}), legend=None),
        tooltip=tooltips(finding="Finding", contribution=("contribution", "+.2f")),
    )
