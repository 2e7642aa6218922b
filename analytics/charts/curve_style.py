"""What an author may choose about a figure of survival curves."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from oncohort.analytics.charts.style import colours
from oncohort.analytics.errors import OncohortError, did_you_mean

_RANGES = {"max_months": (1, 1200), "tick_months": (1, 600), "width": (200, 2000), "height": (100, 2000)}
_COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)
#: Not every name of CSS: one that is misspelt would be drawn as nothing, so the names must be known.
_COLOUR_NAMES = (
    *("black", "blue", "brown", "crimson", "darkblue", "darkgreen", "darkorange", "darkred", "firebrick"),
    *("gold", "gray", "green", "grey", "navy", "orange", "pink", "purple", "red", "steelblue", "teal"),
)


@dataclass(frozen=True, kw_only=True)
class CurveStyle:
    #: Where the time axis ends. Tests and estimates still use all follow-up.
    max_months: float | None = None
    tick_months: float | None = None
    #: Whether to draw 95% bands, and to print each group's hazard ratio in the legend.
    intervals: bool = True
    hazard_ratios: bool = False
    #: None for the usual text. An empty `title` leaves only the line with the count and the test.
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    #: By group, or one for each group in order.
    labels: Mapping[str, str] | Sequence[str] = field(default_factory=dict)
    colours: Mapping[str, str] | Sequence[str] = field(default_factory=dict)
    #: In pixels: the width of the figure, and the height of its plot.
    width: float = 640
    height: float = 360

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "CurveStyle":
        if not isinstance(options, Mapping):
            raise OncohortError("A figure's options are a dictionary, as in {'max_months': 24}.")
        names = [each.name for each in fields(cls)]
        for name in options:
            if name not in names:
                raise OncohortError(f"A figure has no option '{name}'.{did_you_mean(str(name), names)}")
        return cls(**{name: value for name, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and least <= value <= most):
                raise OncohortError(f"`{name}` must be a number from {least} to {most}, not {value!r}.")
        for name, kind, wanted in [
            *((name, str | None, "text") for name in ("title", "x_label", "y_label")),
            *((name, bool, "True or False") for name in ("intervals", "hazard_ratios")),
            *((name, Mapping | list | tuple, "a list or a dictionary") for name in ("labels", "colours")),
        ]:
            if not isinstance(getattr(self, name), kind):
                raise OncohortError(f"`{name}` must be {wanted}, not {getattr(self, name)!r}.")

    def labels_of(self, groups: list[str]) -> dict[str, str]:
        """Only those that the author gave."""
        given = _by_group("labels", self.labels, groups)
        if len({given.get(group, group) for group in groups}) < len(groups):
            raise OncohortError("Two groups would have the same label.")
        return given

    def colours_of(self, groups: list[str], all_groups: Iterable[str]) -> dict[str, str]:
        """A group's usual colour is by its place in `all_groups`, some of which may be empty."""
        given = _by_group("colours", self.colours, groups)
        for colour in given.values():
            if not (_COLOUR.fullmatch(colour) or colour.lower() in _COLOUR_NAMES):
                hint = did_you_mean(colour, _COLOUR_NAMES)
                raise OncohortError(f"Write the colour '{colour}' as a code, such as #0072B2.{hint}")
        return {group: given.get(group) or colours(all_groups)[group] for group in groups}


def _by_group(option: str, given: Mapping[str, str] | Sequence[str], groups: list[str]) -> dict[str, str]:
    listed = f"The groups are: {'; '.join(groups)}."
    if not isinstance(given, Mapping):
        if len(given) not in (0, len(groups)):
            raise OncohortError(f"`{option}` needs one for each group, and has {len(given)}. {listed}")
        return dict(zip(groups, map(str, given), strict=False))
    by_name = {group.casefold(): group for group in groups}
    if unknown := [name for name in given if str(name).casefold() not in by_name]:
        raise OncohortError(f"`{option}` names '{unknown[0]}', which is not a group. {listed}")
    return {by_name[str(name).casefold()]: str(value) for name, value in given.items()}
