"""From values to the few ordered groups that one plot can tell apart. An unknown value has no group."""

from collections.abc import Mapping

import pandas as pd

MAX_GROUPS = 6
OTHERS = "All others"
AT_MEDIAN = "The cut is the median among these persons."


def by_label(values: pd.Series, labels: Mapping[object, str]) -> pd.Series:
    """Every label is a category even if nobody has it, so that a group keeps its place and its colour."""
    return _in_order(values.astype(object).map(labels), list(dict.fromkeys(labels.values())))


def by_value(values: pd.Series) -> pd.Series:
    """A group per value, or if there are too many, the largest ones and one of all the others."""
    sizes = values.value_counts().sort_index()
    if len(sizes) <= MAX_GROUPS:
        return _in_order(values, list(sizes.index))
    kept = sorted(sizes.drop(OTHERS, errors="ignore").nlargest(MAX_GROUPS - 1).index)
    return _in_order(values.where(values.isin(kept) | values.isna(), OTHERS), [*kept, OTHERS])


def at_median(values: pd.Series, bounds: pd.Series | None = None, unit: str = "") -> pd.Series:
    """Up to the median, and above it. A bound such as '>89' counts only if all it allows is on one side."""
    numbers = values.astype(float)
    if numbers.isna().all():
        return by_label(numbers, {})
    bounds = pd.Series(index=values.index, dtype="str") if bounds is None else bounds
    median = numbers.median()
    is_low = (numbers <= median) & ~bounds.isin([">", ">="])
    is_high = ((numbers > median) | (numbers == median) & bounds.isin([">"])) & ~bounds.isin(["<", "<="])
    cut = f"{median:{'.4g' if abs(median) < 1000 else ',.0f'}} {unit}".strip()
    return by_label(is_high.astype(object).where(is_low | is_high), {False: f"≤ {cut}", True: f"> {cut}"})


def _in_order(labels: pd.Series, order: list[str]) -> pd.Series:
    return labels.astype(pd.CategoricalDtype(pd.Index(order, dtype="str"), ordered=True))
