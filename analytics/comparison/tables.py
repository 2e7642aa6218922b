"""The baseline table in words and rounded figures, for a page or a report."""

import numpy as np
import pandas as pd

from oncohort.analytics.comparison.baseline import MEDIAN, QUANTILES, UNKNOWN, Baseline
from oncohort.analytics.comparison.groups import Groups
from oncohort.analytics.text.wording import percent, small_p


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
