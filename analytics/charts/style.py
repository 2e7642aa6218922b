"""What all charts share. The colours are Okabe and Ito's, without their black and yellow."""

from collections.abc import Iterable

import altair as alt

from oncohort.analytics.text.wording import sentence

BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
ORANGE = "#E69F00"
SKY = "#56B4E9"
#: For groups, in order: the reference group (wild type, low, less likely) is always blue.
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
#: For guides, and as visible on white as on black.
GREY = "#8A919C"
#: Takes the page's own text colour, whichever the theme.
INK = "currentColor"

FONT_SIZE = 13
#: Labels beside a plot count towards its width, so that it stays inside its container.
FIT_WIDTH = alt.AutoSizeParams(type="fit-x", contains="padding")
CONFIG = alt.Config(
    axis=alt.AxisConfig(
        labelColor=INK, labelFontSize=12, titleColor=INK, titleFontSize=FONT_SIZE, titleFontWeight="normal"
    ),
    # Every row keeps its name, where Streamlit's theme would drop those that come close.
    axisYDiscrete=alt.AxisConfig(labelOverlap=False, labelFlush=False),
    legend=alt.LegendConfig(labelColor=INK, labelFontSize=FONT_SIZE),
    view=alt.ViewConfig(stroke=None),
)


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, PALETTE, strict=False))


def colour_scale(by_name: dict[str, str]) -> alt.Scale:
    return alt.Scale(domain=list(by_name), range=list(by_name.values()))


def tooltips(**fields: str | tuple[str, str]) -> list[alt.Tooltip]:
    """By field: the title of a text, or the title and format of a number."""
    return [
        alt.Tooltip(f"{name}:N", title=shown)
        if isinstance(shown, str)
        else alt.Tooltip(f"{name}:Q", title=shown[0], format=shown[1])
        for name, shown in fields.items()
    ]


def ratio_axis(field: str, name: str, low: float, high: float) -> alt.X:
    """A log scale with round ticks."""
    ticks = [0.01, 0.1, 1, 10, 100]
    if high / low < 150:
        ticks = [0.5, 0.7, 1, 1.5, 2] if high / low < 6 else [0.1, 0.2, 0.5, 1, 2, 5, 10]
    axis = alt.Axis(values=[tick for tick in ticks if low <= tick <= high], format="~g", labelOverlap=False)
    return alt.X(
        f"{field}:Q", title=name, scale=alt.Scale(type="log", domain=[low, high], nice=False), axis=axis
    )


def title(text: str, *notes: str | None, is_simulated: bool) -> alt.Title:
    """Part of the chart, so that a saved image still says what it shows, and whether that is simulated."""
    subtitle = " · ".join(note for note in ["Simulated data" if is_simulated else None, *notes] if note)
    return alt.Title(
        text,
        subtitle=sentence(subtitle),
        anchor="start",
        color=INK,
        fontSize=16,
        offset=14,
        subtitleColor=INK,
        subtitleFontSize=FONT_SIZE,
        subtitlePadding=6,
    )
