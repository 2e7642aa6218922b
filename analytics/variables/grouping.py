"""From values to the few ordered groups that one plot can tell apart. An unknown value has no group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from oncohort.analytics.cohorts.records import one_per_person
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import mid_sentence
from oncohort.analytics.variables.reading import OTHERS, Reading

MAX_GROUPS = 6
MAX_LEVELS = 20
#: Numbers that differ by less than this share are one value that was rounded in two ways.
TIE_TOLERANCE = 1e-7
QUANTILE_NAMES = {2: "median", 3: "tertiles", 4: "quartiles", 5: "quintiles", 6: "sextiles"}


@dataclass(frozen=True)
class Quantiles:
    """Groups of about equal size. Tied values stay together, so there can be fewer groups."""

    n_groups: int = 2

    def __post_init__(self) -> None:
        if self.n_groups not in QUANTILE_NAMES:
            raise OncohortError(f"A number can be cut into 2 to {MAX_GROUPS} groups, not {self.n_groups}.")

    @property
    def percentiles(self) -> tuple[float, ...]:
        return tuple(100 * step / self.n_groups for step in range(1, self.n_groups))

    def divide(self, reading: Reading) -> Reading:
        return Percentiles(self.percentiles).divide(reading)


@dataclass(frozen=True)
class Percentiles:
    """Cuts at percentiles of the persons at hand. A value at a cut goes below it."""

    percentiles: tuple[float, ...]

    def __post_init__(self) -> None:
        is_rising = all(low < high for low, high in pairwise([0, *self.percentiles, 100]))
        if not (is_rising and len(self.percentiles) < MAX_GROUPS):
            raise OncohortError(f"Give 1 to {MAX_GROUPS - 1} rising percentiles to cut at, as in 80.")

    def cuts(self, values: pd.Series) -> list[float]:
        """One for each percentile, or none without values. Ties can make some equal."""
        known = np.sort(values.dropna().to_numpy(dtype=float))
        return (
            [printable_cut(known, cut) for cut in np.percentile(known, self.percentiles)]
            if len(known)
            else []
        )

    def divide(self, reading: Reading) -> Reading:
        method = f"Cut at {self.describe()} of these persons."
        return cut_at(reading, sorted(set(self.cuts(reading.values))), method)

    def describe(self) -> str:
        n_groups = len(self.percentiles) + 1
        if self.percentiles == Quantiles(n_groups).percentiles:
            return f"the {QUANTILE_NAMES[n_groups]}"
        return f"percentile {' and '.join(f'{each:g}' for each in self.percentiles)}"

    def names(self) -> list[str]:
        """Of the groups, for where the cuts differ among them."""
        first, last = self.percentiles[0], self.percentiles[-1]
        between = [f"Percentile {low:.3g} to {high:.3g}" for low, high in pairwise(self.percentiles)]
        return [f"Bottom {first:.3g}%", *between, f"Top {100 - last:.3g}%"]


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

    def describe(self) -> str:
        return " and ".join(map(_printed, self.values))


CutRule = Quantiles | AtValues


def in_groups(reading: Reading, cut: CutRule | None = None, *, most: int = MAX_GROUPS) -> Reading:
    """Cut numbers, by default at their median. If there are too many categories, merge the rarest."""
    if reading.is_number and (cut or not reading.is_grade):
        return (cut or Quantiles()).divide(reading)
    reading = as_levels(reading)
    sizes = reading.values.value_counts(sort=False)
    if len(sizes) <= most:
        return reading
    largest = sizes.drop(OTHERS, errors="ignore").nlargest(most - 1).index
    labels = {name: name for name in sizes.index if name in largest}
    labels |= {name: OTHERS for name in sizes.index if name not in largest}
    merged = f"{reading.title} has {len(sizes):,} levels; all but the {most - 1} commonest are '{OTHERS}'."
    method = f"{reading.method} {merged}".strip()
    return replace(reading, values=by_label(reading.values, labels), method=method)


def every_group(reading: Reading) -> Reading:
    """Like `in_groups`, for strata, of which none are merged."""
    return in_groups(reading) if reading.is_number else reading


def as_levels(reading: Reading) -> Reading:
    """A level for each value of a number that has few."""
    if not reading.is_number:
        return reading
    exact = reading.values if reading.bounds is None else reading.values.where(reading.bounds.isna())
    distinct = sorted(exact.dropna().unique())
    if len(distinct) > MAX_LEVELS:
        raise OncohortError(f"{reading.title} is a number with many values. Cut it, or give it limits.")
    labels = {value: _printed(value) for value in distinct}
    aliases = {str(value): label for value, label in labels.items()}
    why = reading.reasons.reindex(exact.index).fillna(f"{reading.title} is only a bound")
    return replace(
        reading, values=by_label(exact, labels), unit="", why_missing=why, aliases=aliases, is_ordered=True
    )


def printable_cut(ordered: np.ndarray, cut: float) -> float:
    """A short number that divides sorted values as the cut does, with those tied at it all below."""
    n_below = int(np.searchsorted(ordered, cut + abs(cut) * TIE_TOLERANCE, side="right"))
    low, high = ordered[n_below - 1], ordered[n_below] if n_below < len(ordered) else np.inf
    for digits, rounding in product(range(4, 18), [ROUND_HALF_EVEN, ROUND_CEILING]):
        short = float(Context(digits, rounding).create_decimal(repr(float(max(cut, low)))))
        if low <= short < high and abs(short - cut) < 1:
            return short
    return float(low)


def cut_within(
    reading: Reading, rule: Percentiles, strata: Reading | None, records: pd.DataFrame, labels: Sequence[str]
) -> Reading:
    """Cut at the percentiles of everyone, or of each stratum. A person counts once towards them."""
    counted = reading.values.loc[one_per_person(records, reading.values.notna()).index]
    if strata is None and not labels:
        return cut_at(reading, sorted(set(rule.cuts(counted))), f"Cut at {rule.describe()} of these persons.")
    stratum = one_group(records) if strata is None else every_group(strata).values
    codes, notes = pd.Series(-1, index=records.index), []
    for name, values in counted.dropna().groupby(stratum, observed=True):
        cuts, is_member = rule.cuts(values), stratum == name
        codes[is_member] = _codes(reading, cuts, is_cut_above=False)[is_member]
        notes.append(f"{name} {' and '.join(map(_printed, cuts))}")
    names = list(labels) or rule.names()
    scope = "of these persons" if strata is None else f"within each {mid_sentence(strata.title)}"
    method = f"Cut at {rule.describe()} {scope}; a value at a cut is below it ({'; '.join(notes)})."
    why = reading.reasons if strata is None else reading.reasons.combine_first(strata.reasons)
    return replace(
        _as_groups(reading, codes.to_numpy(), names, method),
        why_missing=why.reindex(records.index).fillna(f"{reading.title} unknown"),
        is_outcome=reading.is_outcome or (strata is not None and strata.is_outcome),
    )


def cut_at(reading: Reading, cuts: Sequence[float], method: str, *, is_cut_above: bool = False) -> Reading:
    names = _range_names(cuts, reading.unit, ("<", "≥") if is_cut_above else ("≤", ">"))
    return _as_groups(reading, _codes(reading, cuts, is_cut_above), names, method)


def _codes(reading: Reading, cuts: Sequence[float], is_cut_above: bool) -> np.ndarray:
    """Each record's group, or -1. A bound such as '>89' has one only if all that it allows is in that one."""
    numbers = reading.values.to_numpy(dtype=float)
    bounds = pd.Series(index=reading.values.index, dtype="str") if reading.bounds is None else reading.bounds
    numbers = np.where(bounds.isin([">"]), np.nextafter(numbers, np.inf), numbers)
    numbers = np.where(bounds.isin(["<"]), np.nextafter(numbers, -np.inf), numbers)
    codes = np.searchsorted(cuts, numbers, side="right" if is_cut_above else "left")
    is_open = bounds.isin([">", ">="]) & (codes < len(cuts)) | bounds.isin(["<", "<="]) & (codes > 0)
    return np.where(np.isnan(numbers) | is_open | (not cuts), -1, codes)


def _as_groups(reading: Reading, codes: np.ndarray, names: list[str], method: str) -> Reading:
    groups = pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"), ordered=True)
    ends = {"low": names[0], "high": names[-1]} if names else {}
    return replace(
        reading,
        values=pd.Series(groups, index=reading.values.index),
        method=f"{reading.method} {method}".strip(),
        aliases=ends,
        stored=None,
        is_ordered=True,
    )


def _range_names(cuts: Sequence[float], unit: str, signs: tuple[str, str]) -> list[str]:
    if not cuts:
        return []
    texts, (below, above) = list(map(_printed, cuts)), signs
    between = [f"{above} {low} and {below} {high}" for low, high in pairwise(texts)]
    return [f"{name} {unit}".strip() for name in [f"{below} {texts[0]}", *between, f"{above} {texts[-1]}"]]


def _printed(number: float) -> str:
    """With every digit, so that a printed cut gives the same groups."""
    return np.format_float_positional(float(number), trim="-")


def by_label(values: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Every label is a category even if nobody has it, so that a group keeps its place and its colour."""
    names = {name: code for code, name in enumerate(dict.fromkeys(labels.values()))}
    codes, distinct = pd.factorize(values)
    recoded = np.array([*(names[labels[value]] if value in labels else -1 for value in distinct), -1])
    groups = pd.Categorical.from_codes(recoded[codes], pd.Index(list(names), dtype="str"), ordered=True)
    return pd.Series(groups, index=values.index)


def yes_or_no(title: str, values: pd.Series, **about: Any) -> Reading:
    """No is the reference. `about` has the reading's other fields."""
    levels, aliases = by_label(values, {False: "No", True: "Yes"}), {"false": "No", "true": "Yes"}
    return Reading(title, levels, aliases=aliases, stored=values.astype("boolean"), **about)


def one_group(records: pd.DataFrame) -> pd.Series:
    return by_label(pd.Series(0, index=records.index), {0: "All persons"})


def by_value(values: pd.Series) -> pd.Series:
    """A category per value, in order."""
    return by_label(values, {value: value for value in sorted(values.dropna().unique())})
