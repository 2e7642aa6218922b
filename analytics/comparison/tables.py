"""The baseline table in words and rounded figures, for a page or a report."""

import numpy as np
import pandas as pd

from oncohort.analytics.comparison.baseline import MEDIAN, QUANTILES, UNKNOWN, Baseline
from oncohort.analytics.comparison.groups import Groups
from oncohort.analytics.text.wording import percent, small_p

BASELINE_METHOD = (
    "Numbers are given as medians with quartiles, and categories as counts with percentages of those whose "
    "value is known."
)
_INDENT = "\N{EM SPACE}"


def worded_baseline(groups: Groups, baseline: Baseline) -> pd.DataFrame:
    """A row per level and a column per group. A characteristic is named once."""
    headings = {group: f"{group} (n = {n:,})" for group, n in groups.sizes.items()}
    rows: dict[tuple[str, str], dict[str, str]] = {}
    named = set()
    for cell in baseline.rows.to_dict("records"):
        name = cell["characteristic"]
        row = rows.setdefault((name, cell["level"]), {"Level": cell["level"]})
        row[headings[cell["group"]]] = _cell(cell)
        if name not in named:
            named.add(name)
            row |= {
                "Characteristic": name,
                "p": small_p(cell["p"]),
                "q": small_p(cell["q"]),
                "Test": cell["test"],
            }
    columns = ["Characteristic", "Level", *headings.values(), "p", "q", "Test"]
    return pd.DataFrame(list(rows.values()), columns=columns).fillna("")


def _cell(cell: dict) -> str:
    if cell["level"] == MEDIAN and not np.isnan(cell["median"]):
        median, first, third = (cell[f"{name}_bound"] + _number(cell[name]) for name in QUANTILES)
        return f"{median} ({first} to {third})"
    if np.isnan(cell["share"]):
        return f"{cell['n']:,}" if cell["level"] == UNKNOWN else ""
    return f"{cell['n']:,} ({percent(cell['share'])})"


def _number(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"


def printed_baseline(worded: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """As a journal sets it, with levels indented under their characteristic, and a footnote for the tests."""
    rows: list[dict[str, str]] = []
    by_test: dict[str, list[str]] = {}
    for cells in worded.to_dict("records"):
        name, level, test = cells.pop("Characteristic"), cells.pop("Level"), cells.pop("Test", "")
        if test:
            by_test.setdefault(test, []).append(name)
        if name and level == MEDIAN:
            rows.append({"Characteristic": name, **cells})
            continue
        if name:
            rows.append(
                {"Characteristic": name, **{key: cells.pop(key) for key in ("p", "q") if key in cells}}
            )
        rows.append({"Characteristic": f"{_INDENT}{level}", **cells})
    tests = "".join(f" {test}: {'; '.join(names)}." for test, names in by_test.items())
    table = pd.DataFrame(rows, columns=worded.columns.drop(["Level", "Test"], errors="ignore")).fillna("")
    table = table.rename(columns=lambda heading: heading.replace(" (n = ", "\n(n = "))
    return table, f"Median (first to third quartile), or n (% of those with a value).{tests}"
