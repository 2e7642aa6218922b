"""From values to the few ordered groups that one plot can tell apart. An unknown value has no group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.reading import Reading

MAX_GROUPS = 6
OTHERS = "All others"
QUANTILE_NAMES = {2: "median", 3: "tertiles", 4: "quartiles", 5: "quintiles", 6: "sextiles"}


@dataclass(frozen=True)
class Quantiles:
    """Groups of about equal size. Tied values stay together, so there can be fewer groups."""

    n_groups: int = 2

    def __post_init__(self) -> None:
        if self.n_groups not in QUANTILE_NAMES:
            raise OncohortError(f"A number can be cut into 2 to {MAX_GROUPS} groups, not {self.n_groups}.")

    def divide(self, reading: Reading) -> Reading:
        cuts = reading.values.quantile(np.arange(1, self.n_groups) / self.n_groups).dropna()
        method = f"Cut at the {QUANTILE_NAMES[self.n_groups]} of these persons."
        return cut_at(reading, sorted(set(cuts)), method)


@dataclass(frozen=True, init=False)
class AtValues:
    """Cuts at given values. Each belongs to the group above it, as in 'TMB of 10 or more'."""

    values: tuple[float, ...]

    def __init__(self, *values: float) -> None:
        if not (0 < len(set(values)) < MAX_GROUPS and np.isfinite(values).all()):
            raise OncohortError(f"Give 1 to {MAX_GROUPS - 1} numbers to cut at.")
        object.__setattr__(self, "values", tuple(sorted(set(values))))

    def divide(self, reading: Reading) -> Reading:
        return cut_at(reading, self.values, "", is_cut_above=True)


Cut = Quantiles | AtValues


def in_groups(reading: Reading, cut: Cut | None = None, *, most: int = MAX_GROUPS) -> Reading:
    """Cut numbers, by default at their median. If there are too many categories, merge the rarest."""
    if reading.is_number:
        return (cut or Quantiles()).divide(reading)
    sizes = reading.values.value_counts(sort=False)
    if len(sizes) <= most:
        return reading
    largest = sizes.drop(OTHERS, errors="ignore").nlargest(most - 1).index
    labels = {name: name for name in sizes.index if name in largest}
    labels |= {name: OTHERS for name in sizes.index if name not in largest}
    return replace(reading, values=by_label(reading.values, labels))


def cut_at(reading: Reading, cuts: Sequence[float], method: str, *, is_cut_above: bool = False) -> Reading:
    """A bound such as '>89' has a group only if all that it allows is in that one."""
    numbers = reading.values.to_numpy(dtype=float)
    bounds = pd.Series(index=reading.values.index, dtype="str") if reading.bounds is None else reading.bounds
    numbers = np.where(bounds.isin([">"]), np.nextafter(numbers, np.inf), numbers)
    numbers = np.where(bounds.isin(["<"]), np.nextafter(numbers, -np.inf), numbers)
    codes = np.searchsorted(cuts, numbers, side="right" if is_cut_above else "left")
    is_open = bounds.isin([">", ">="]) & (codes < len(cuts)) | bounds.isin(["<", "<="]) & (codes > 0)
    names = _range_names(cuts, reading.unit, ("<", "≥") if is_cut_above else ("≤", ">"))
    groups = pd.Categorical.from_codes(np.where(np.isnan(numbers) | is_open, -1, codes), names, ordered=True)
    values = pd.Series(groups, index=reading.values.index)
    return replace(reading, values=values, method=f"{reading.method} {method}".strip())


def _range_names(cuts: Sequence[float], unit: str, signs: tuple[str, str]) -> pd.Index:
    if not cuts:
        return pd.Index([], dtype="str")
    for digits in range(4, 18):
        texts = [np.format_float_positional(cut, digits, fractional=False, trim="-") for cut in cuts]
        if len(set(texts)) == len(cuts) and all(
            abs(float(t) - c) < 1 for t, c in zip(texts, cuts, strict=True)
        ):
            break
    below, above = signs
    between = [f"{above} {low} and {below} {high}" for low, high in pairwise(texts)]
    return pd.Index(
        [f"{name} {unit}".strip() for name in [f"{below} {texts[0]}", *between, f"{above} {texts[-1]}"]]
    )


def by_label(values: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Every label is a category even if nobody has it, so that a group keeps its place and its colour."""
    names = {name: code for code, name in enumerate(dict.fromkeys(labels.values()))}
    codes, distinct = pd.factorize(values)
    recoded = np.array([*(names[labels[value]] if value in labels else -1 for value in distinct), -1])
    groups = pd.Categorical.from_codes(recoded[codes], pd.Index(list(names), dtype="str"), ordered=True)
    return pd.Series(groups, index=values.index)


def one_group(records: pd.DataFrame) -> pd.Series:
    return by_label(pd.Series(0, index=records.index), {0: "All persons"})


def by_value(values: pd.Series) -> pd.Series:
    """A category per value, in order."""
    return by_label(values, {value: value for value in sorted(values.dropna().unique())})
